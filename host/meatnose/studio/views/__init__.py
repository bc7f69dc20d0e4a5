"""One module for each part of the studio that a person sees."""

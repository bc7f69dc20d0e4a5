"""What the studio knows and does, whether or not a page is open."""

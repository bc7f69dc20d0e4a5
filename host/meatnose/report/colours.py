"""The colours of labels, in reports and in the studio."""

# Okabe and Ito's colours, which colour-blind readers can tell apart, with the yellow darkened.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#222222", "#998a00")

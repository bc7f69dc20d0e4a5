"""The share that several of training's rules have in common."""

# So many recordings may be faulty or odd, and must not set a limit.
OUTLIER_SHARE = 0.05

"""What tests show of a model on a unit. The trainer and the office both judge by these rules."""

# Made by `meatnose export` from model aee6eacc8c38, whose status is provisional.
# Classifier: lda (shrinkage 0.1)
#
# IT HAS NO UNSURE CHECKS AND NO FAULT CHECKS. It names a label for anything: an empty chamber,
# an odour that it never met, or a dead sensor. It is for screening only, and only with the
# sensors that recorded its training data.
#
# Held out by day, its label was right 100.0 % of the time.
# Labels that hold no pork: "beef".
#
# It takes 5 features. Compute them for each channel like this:
#
# 1. Take 80 readings, one every 250 ms. Counting from 0, the sample comes in at
#    reading 16.
# 2. A reading is in counts of 125 microvolts at the converter's pin, from 0 to 32767.
# 3. Replace each count by the median of itself and the two before it. The first two take the
#    third's result.
# 4. Average these in blocks of 2. Each block gives a row, and rows count from 0.
#    Then place the rows from the onset. A channel's movement at a row is its change from its
#    value 2 rows before, over its threshold, and at least 0:
#      "s1": 54
#      "s3": 26
#      "s5": 65
#      "s6": 38
#      "s7": 46
#    Let m be the movement that ranks number 2 among the channels, from the largest. Find the
#    first row r from 6 on at which m is over 1, as it is at the next row. The onset is at
#    r + (1 - m[r-1]) / (m[r] - m[r-1]), or at 9 if there is no such row before 34.
#    From here on, row n means the value at onset - 4 + n, interpolated between rows.
# 5. Take the statistic that is listed below over its rows, both ends included.
# 6. The baseline is the mean of rows 0 to 1.
#    With R(x) = 20000 / x - 1, the feature is 32768 + 4096 * log2(R(baseline) / R(statistic)),
#    but a deviation stays as it is.
# 7. Let c be the feature - 32768, or for a deviation the feature itself. Replace the feature by
#    32768 + sign(c) * 2048 * log2(1 + abs(c) / 128).
#
# Training also rounded every row, mean and feature to a whole number, which matters little.
#
#   features[0]: mean of rows 4 to 24 of "s1"
#   features[1]: mean of rows 4 to 24 of "s3"
#   features[2]: mean of rows 4 to 24 of "s5"
#   features[3]: mean of rows 4 to 24 of "s6"
#   features[4]: mean of rows 4 to 24 of "s7"

LABELS = ('beef', 'pork', 'pork50')
FEATURE_COUNT = 5


def predict(features):
    """The best of LABELS."""
    scores = decisions(features)
    return LABELS[scores.index(max(scores))]


def decisions(features):
    """A score for each label."""
    if len(features) != FEATURE_COUNT:
        raise ValueError("expected %d features, got %d" % (FEATURE_COUNT, len(features)))
    values = features
    values = [
        decision_0(values),
        decision_1(values),
        decision_2(values),
    ]
    return values


def decision_0(input):
    return -22.731981664289123 + (input[0] - 40601.26666666667) * -0.04160222491615654 + (input[1] - 39672.63809523809) * -0.029496935838020984 + (input[2] - 40620.038095238095) * -0.041710862738783196 + (input[3] - 39714.752380952385) * 0.04159791870269103 + (input[4] - 39749.247619047615) * 0.057741309537744354


def decision_1(input):
    return -13.914936769653401 + (input[0] - 40601.26666666667) * 0.0397573746087547 + (input[1] - 39672.63809523809) * 0.02349898378204124 + (input[2] - 40620.038095238095) * 0.039599137381913035 + (input[3] - 39714.752380952385) * -0.044509795570455854 + (input[4] - 39749.247619047615) * -0.04700552701638059


def decision_2(input):
    return 36.64691843394253 + (input[0] - 40601.26666666667) * 0.0018448503074018452 + (input[1] - 39672.63809523809) * 0.005997952055979745 + (input[2] - 40620.038095238095) * 0.0021117253568701537 + (input[3] - 39714.752380952385) * 0.0029118768677648204 + (input[4] - 39749.247619047615) * -0.010735782521363766

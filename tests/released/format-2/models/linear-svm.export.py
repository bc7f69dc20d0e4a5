# Made by `meatnose export` from model 27170b41e5d0, whose status is provisional.
# Classifier: linear-svm (C 10)
#
# IT HAS NO UNSURE CHECKS AND NO FAULT CHECKS. It names a label for anything: an empty chamber,
# an odour that it never met, or a dead sensor. It is for screening only, and only with the
# sensors that recorded its training data.
#
# Held out by day, its label was right 74.1 % of the time.
#
# It takes 12 features. Compute them for each channel like this:
#
# 1. Take 30 readings, one every 1000 ms. Counting from 0, the sample comes in at
#    reading 0.
# 2. Turn each reading, in the data set's units, into counts, rounded and kept within 0 to 32767:
#      "MQ2": 0.0 + 8017.372155615366 * reading
#      "MQ4": 0.0 + 8212.280701754386 * reading
#      "MQ6": 0.0 + 7741.943105566581 * reading
#      "MQ9": 0.0 + 7926.221577164973 * reading
# 3. Replace each count by the median of itself and the two before it. The first two take the
#    third's result.
# 4. Average these in blocks of 1. Each block gives a row, and rows count from 0.
# 5. Take the statistic that is listed below over its rows, both ends included.
# 6. The feature is that statistic.
# 7. Let c be the feature - 0, or for a deviation the feature itself. Replace the feature by
#    32768 + sign(c) * 2048 * log2(1 + abs(c) / 128).
#
# Training also rounded every row, mean and feature to a whole number, which matters little.
#
#   features[0]: mean of rows 3 to 11 of "MQ2"
#   features[1]: mean of rows 3 to 11 of "MQ4"
#   features[2]: mean of rows 3 to 11 of "MQ6"
#   features[3]: mean of rows 3 to 11 of "MQ9"
#   features[4]: mean of rows 12 to 20 of "MQ2"
#   features[5]: mean of rows 12 to 20 of "MQ4"
#   features[6]: mean of rows 12 to 20 of "MQ6"
#   features[7]: mean of rows 12 to 20 of "MQ9"
#   features[8]: mean of rows 21 to 29 of "MQ2"
#   features[9]: mean of rows 21 to 29 of "MQ4"
#   features[10]: mean of rows 21 to 29 of "MQ6"
#   features[11]: mean of rows 21 to 29 of "MQ9"

LABELS = ('beef', 'chicken', 'pork')
FEATURE_COUNT = 12


def predict(features):
    """The best of LABELS."""
    margins = iter(decisions(features))
    scores = [0] * len(LABELS)
    for first in range(len(LABELS)):
        for second in range(first + 1, len(LABELS)):
            scores[first if next(margins) > 0 else second] += 1
    return LABELS[scores.index(max(scores))]


def decisions(features):
    """The margin of label i over label j, for each i < j in order."""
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
    return 3.4054204892108855 + (input[0] - 46150.25925925926) * 0.004194006703770929 + (input[1] - 46607.40740740741) * -0.0107592107506383 + (input[2] - 46222.48148148148) * 0.0008475727847926449 + (input[3] - 46410.59259259259) * -0.004188033426243152 + (input[4] - 46437.07407407407) * 0.007019388875500027 + (input[5] - 46805.7037037037) * 0.002558025325848352 + (input[6] - 46430.555555555555) * 0.0028127431661945446 + (input[7] - 46677.0) * -0.007915333573057994 + (input[8] - 46534.62962962963) * 0.007990330740073005 + (input[9] - 46888.62962962963) * 0.007381004544483888 + (input[10] - 46508.92592592593) * 0.0031533822669270305 + (input[11] - 46794.666666666664) * -0.00921060302821537


def decision_1(input):
    return 0.4643422787636678 + (input[0] - 46150.25925925926) * -0.0005111904234534827 + (input[1] - 46607.40740740741) * -0.000029015361001809 + (input[2] - 46222.48148148148) * -0.001432692798161409 + (input[3] - 46410.59259259259) * 0.0004408212762918296 + (input[4] - 46437.07407407407) * -0.0005553427188585219 + (input[5] - 46805.7037037037) * 0.0008908888963259596 + (input[6] - 46430.555555555555) * -0.001079890718507038 + (input[7] - 46677.0) * 0.0006120871094380915 + (input[8] - 46534.62962962963) * -0.000560044988308586 + (input[9] - 46888.62962962963) * 0.0011095916984016744 + (input[10] - 46508.92592592593) * -0.0010049793627127733 + (input[11] - 46794.666666666664) * 0.0006631390923022679


def decision_2(input):
    return 0.3339287237857294 + (input[0] - 46150.25925925926) * -0.0005698242216624769 + (input[1] - 46607.40740740741) * 0.00011081836388595752 + (input[2] - 46222.48148148148) * -0.0011981081160518004 + (input[3] - 46410.59259259259) * 0.000366397442897411 + (input[4] - 46437.07407407407) * -0.0006026463449091549 + (input[5] - 46805.7037037037) * 0.0007617413696731618 + (input[6] - 46430.555555555555) * -0.0009186037807243739 + (input[7] - 46677.0) * 0.0006695558858488192 + (input[8] - 46534.62962962963) * -0.0006097352695492873 + (input[9] - 46888.62962962963) * 0.0009298727340361235 + (input[10] - 46508.92592592593) * -0.0008599784880121053 + (input[11] - 46794.666666666664) * 0.0007669745502994535

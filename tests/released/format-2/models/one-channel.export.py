# Made by `meatnose export` from model d59b50af02e8, whose status is provisional.
# Classifier: qda (own covariance 0.5)
#
# IT HAS NO UNSURE CHECKS AND NO FAULT CHECKS. It names a label for anything: an empty chamber,
# an odour that it never met, or a dead sensor. It is for screening only, and only with the
# sensors that recorded its training data.
#
# Held out by day, its label was right 81.5 % of the time.
#
# It takes 3 features. Compute them for each channel like this:
#
# 1. Take 30 readings, one every 1000 ms. Counting from 0, the sample comes in at
#    reading 0.
# 2. Turn each reading, in the data set's units, into counts, rounded and kept within 0 to 32767:
#      "MQ2": 0.0 + 8017.372155615366 * reading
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
#   features[1]: mean of rows 12 to 20 of "MQ2"
#   features[2]: mean of rows 21 to 29 of "MQ2"

LABELS = ('beef', 'chicken', 'pork')
FEATURE_COUNT = 3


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
        whitened_0(values),
        whitened_1(values),
        whitened_2(values),
        whitened_3(values),
        whitened_4(values),
        whitened_5(values),
        whitened_6(values),
        whitened_7(values),
        whitened_8(values),
    ]
    values = [
        decision_0(values),
        decision_1(values),
        decision_2(values),
    ]
    return values


def whitened_0(input):
    return 0.281863847445001 + (input[0] - 46150.25925925926) * 0.005774145584988224


def whitened_1(input):
    return 0.3507514755200331 + (input[0] - 46150.25925925926) * -0.03448293100161316 + (input[1] - 46437.07407407407) * 0.0356384120046537


def whitened_2(input):
    return 0.23208514252757548 + (input[0] - 46150.25925925926) * -0.01275836211759995 + (input[1] - 46437.07407407407) * -0.028268407637230084 + (input[2] - 46534.62962962963) * 0.04194048853883912


def whitened_3(input):
    return 0.6950669169518263 + (input[0] - 46150.25925925926) * 0.005938862898005934


def whitened_4(input):
    return 1.6279366330992524 + (input[0] - 46150.25925925926) * -0.033403136906293936 + (input[1] - 46437.07407407407) * 0.03468867789270831


def whitened_5(input):
    return 1.043436455938113 + (input[0] - 46150.25925925926) * -0.011024798858353488 + (input[1] - 46437.07407407407) * -0.029267226190740188 + (input[2] - 46534.62962962963) * 0.041245724724120934


def whitened_6(input):
    return -0.9274034190321098 + (input[0] - 46150.25925925926) * 0.005591757997737269


def whitened_7(input):
    return -1.8453405113543375 + (input[0] - 46150.25925925926) * -0.03336362464901038 + (input[1] - 46437.07407407407) * 0.03404999230641454


def whitened_8(input):
    return -1.1892830810493753 + (input[0] - 46150.25925925926) * -0.010949613943811172 + (input[1] - 46437.07407407407) * -0.029697392264161713 + (input[2] - 46534.62962962963) * 0.041279750051227124


def decision_0(input):
    return -0.5 * (-9.239690715229106 + input[0] * input[0] + input[1] * input[1] + input[2] * input[2])


def decision_1(input):
    return -0.5 * (-9.20851568021943 + input[3] * input[3] + input[4] * input[4] + input[5] * input[5])


def decision_2(input):
    return -0.5 * (-9.052549888278755 + input[6] * input[6] + input[7] * input[7] + input[8] * input[8])

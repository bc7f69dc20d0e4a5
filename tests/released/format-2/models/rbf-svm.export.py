# Made by `meatnose export` from model 024844ad38f2, whose status is simulated.
# Classifier: rbf-svm (C 1, gamma 0.1 over the variance, 4 principal components)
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

import math

LABELS = ('beef', 'pork', 'pork50')
FEATURE_COUNT = 5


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
        projection_0(values),
        projection_1(values),
        projection_2(values),
        projection_3(values),
    ]
    values = [
        kernel_0(values),
        kernel_1(values),
        kernel_2(values),
        kernel_3(values),
        kernel_4(values),
        kernel_5(values),
        kernel_6(values),
        kernel_7(values),
        kernel_8(values),
        kernel_9(values),
        kernel_10(values),
        kernel_11(values),
        kernel_12(values),
        kernel_13(values),
        kernel_14(values),
        kernel_15(values),
        kernel_16(values),
        kernel_17(values),
        kernel_18(values),
        kernel_19(values),
        kernel_20(values),
        kernel_21(values),
        kernel_22(values),
        kernel_23(values),
        kernel_24(values),
        kernel_25(values),
        kernel_26(values),
        kernel_27(values),
        kernel_28(values),
        kernel_29(values),
        kernel_30(values),
        kernel_31(values),
        kernel_32(values),
        kernel_33(values),
        kernel_34(values),
        kernel_35(values),
        kernel_36(values),
        kernel_37(values),
        kernel_38(values),
        kernel_39(values),
        kernel_40(values),
        kernel_41(values),
        kernel_42(values),
        kernel_43(values),
        kernel_44(values),
        kernel_45(values),
        kernel_46(values),
        kernel_47(values),
        kernel_48(values),
        kernel_49(values),
        kernel_50(values),
        kernel_51(values),
        kernel_52(values),
        kernel_53(values),
    ]
    values = [
        decision_0(values),
        decision_1(values),
        decision_2(values),
    ]
    return values


def projection_0(input):
    return (input[0] - 40601.26666666667) * 0.000981910693324922 + (input[1] - 39672.63809523809) * 0.0004789434470007648 + (input[2] - 40620.038095238095) * 0.0011458335899285153 + (input[3] - 39714.752380952385) * -0.0007069891019751486 + (input[4] - 39749.247619047615) * -0.000331899104885423


def projection_1(input):
    return (input[0] - 40601.26666666667) * 0.0004132849478055916 + (input[1] - 39672.63809523809) * 0.0000387138630691061 + (input[2] - 40620.038095238095) * 0.0005907798348124276 + (input[3] - 39714.752380952385) * 0.0007325042092216589 + (input[4] - 39749.247619047615) * 0.003416470484934497


def projection_2(input):
    return (input[0] - 40601.26666666667) * 0.0003085312443553415 + (input[1] - 39672.63809523809) * 0.0004459927547584021 + (input[2] - 40620.038095238095) * -0.0002646871638871096 + (input[3] - 39714.752380952385) * 0.0011698235085242509 + (input[4] - 39749.247619047615) * -0.0018033484054127984


def projection_3(input):
    return (input[0] - 40601.26666666667) * -0.0005705359027201765 + (input[1] - 39672.63809523809) * -0.00029640096433797736 + (input[2] - 40620.038095238095) * 0.001837023892284349 + (input[3] - 39714.752380952385) * 0.0003897418602659323 + (input[4] - 39749.247619047615) * -0.0012283061932842744


def kernel_0(input):
    return math.exp(-0.020024439996915805 * (math.pow(input[0] - -1.440371818700375, 2.0) + math.pow(input[1] - 2.820429555429565, 2.0) + math.pow(input[2] - -0.010288970639743723, 2.0) + math.pow(input[3] - 0.010637181858954297, 2.0)))


def kernel_1(input):
    return math.exp(-0.020024439996915805 * (math.pow(input[0] - -2.5218349372762687, 2.0) + math.pow(input[1] - -0.6056902138677774, 2.0) + math.pow(input[2] - 0.21210871005926077, 2.0) + math.pow(input[3] - 0.10657438641429609, 2.0)))


def kernel_2(input):
    return math.exp(-0.020024439996915805 * (math.pow(input[0] - -2.3856135240490435, 2.0) + math.pow(input[1] - -0.5298619530638071, 2.0) + math.pow(input[2] - -0.042413172618916584, 2.0) + math.pow(input[3] - -0.014151219732974915, 2.0)))


def kernel_3(input):
    return math.exp(-0.020024439996915805 * (math.pow(input[0] - -2.134315974957072, 2.0) + math.pow(input[1] - 0.2835768564856056, 2.0) + math.pow(input[2] - 0.16997834965937342, 2.0) + math.pow(input[3] - 0.05127041885257303, 2.0)))


def kernel_4(input):
    return math.exp(-0.020024439996915805 * (math.pow(input[0] - -2.1012679784636483, 2.0) + math.pow(input[1] - 0.8093018589277269, 2.0) + math.pow(input[2] - -0.26726322136383673, 2.0) + math.pow(input[3] - 0.061922233746642005, 2.0)))


def kernel_5(input):
    return math.exp(-0.020024439996915805 * (math.pow(input[0] - -1.8815045431676354, 2.0) + math.pow(input[1] - 1.6921261054660806, 2.0) + math.pow(input[2] - -0.16971814073003935, 2.0) + math.pow(input[3] - 0.053339120725268405, 2.0)))


def kernel_6(input):
    return math.exp(-0.020024439996915805 * (math.pow(input[0] - -1.5310577438056507, 2.0) + math.pow(input[1] - 3.2893191487499016, 2.0) + math.pow(input[2] - -0.1681702945766039, 2.0) + math.pow(input[3] - -0.14605894890821153, 2.0)))


def kernel_7(input):
    return math.exp(-0.020024439996915805 * (math.pow(input[0] - -2.6158297256880894, 2.0) + math.pow(input[1] - -1.6437112277512593, 2.0) + math.pow(input[2] - 0.021830554336366423, 2.0) + math.pow(input[3] - 0.04360639917613497, 2.0)))


def kernel_8(input):
    return math.exp(-0.020024439996915805 * (math.pow(input[0] - -2.373354233292316, 2.0) + math.pow(input[1] - -0.7594599798161991, 2.0) + math.pow(input[2] - -0.1371392050756037, 2.0) + math.pow(input[3] - -0.016745493876223143, 2.0)))


def kernel_9(input):
    return math.exp(-0.020024439996915805 * (math.pow(input[0] - -2.455662298424705, 2.0) + math.pow(input[1] - -0.8936531592639678, 2.0) + math.pow(input[2] - -0.05529556591993515, 2.0) + math.pow(input[3] - -0.0010486140178079123, 2.0)))


def kernel_10(input):
    return math.exp(-0.020024439996915805 * (math.pow(input[0] - -1.72468950087902, 2.0) + math.pow(input[1] - 1.8063707948769867, 2.0) + math.pow(input[2] - -0.14302287944089875, 2.0) + math.pow(input[3] - 0.0570081228728188, 2.0)))


def kernel_11(input):
    return math.exp(-0.020024439996915805 * (math.pow(input[0] - 2.4422127966189064, 2.0) + math.pow(input[1] - 0.9812206340838556, 2.0) + math.pow(input[2] - 0.031104987193710854, 2.0) + math.pow(input[3] - 0.07249333726026026, 2.0)))


def kernel_12(input):
    return math.exp(-0.020024439996915805 * (math.pow(input[0] - 1.9953039016233078, 2.0) + math.pow(input[1] - -0.6876802792783445, 2.0) + math.pow(input[2] - 0.10997743868078262, 2.0) + math.pow(input[3] - 0.05096408562883103, 2.0)))


def kernel_13(input):
    return math.exp(-0.020024439996915805 * (math.pow(input[0] - 2.5317636021997294, 2.0) + math.pow(input[1] - 1.1863578254937794, 2.0) + math.pow(input[2] - -0.0048067933402075325, 2.0) + math.pow(input[3] - 0.0329188136183474, 2.0)))


def kernel_14(input):
    return math.exp(-0.020024439996915805 * (math.pow(input[0] - 1.64174861983902, 2.0) + math.pow(input[1] - -2.484273021353293, 2.0) + math.pow(input[2] - -0.055562214788560646, 2.0) + math.pow(input[3] - 0.01778792183228714, 2.0)))


def kernel_15(input):
    return math.exp(-0.020024439996915805 * (math.pow(input[0] - 1.754021747123991, 2.0) + math.pow(input[1] - -1.6826571783731241, 2.0) + math.pow(input[2] - -0.06882645872946941, 2.0) + math.pow(input[3] - 0.08338191197923855, 2.0)))


def kernel_16(input):
    return math.exp(-0.020024439996915805 * (math.pow(input[0] - 1.9928890471290546, 2.0) + math.pow(input[1] - 0.04786554862677259, 2.0) + math.pow(input[2] - -0.25221322349130804, 2.0) + math.pow(input[3] - 0.013730874205159138, 2.0)))


def kernel_17(input):
    return math.exp(-0.020024439996915805 * (math.pow(input[0] - 2.635741844107202, 2.0) + math.pow(input[1] - 1.7369134184029285, 2.0) + math.pow(input[2] - -0.2369488455899904, 2.0) + math.pow(input[3] - 0.016386573853592917, 2.0)))


def kernel_18(input):
    return math.exp(-0.020024439996915805 * (math.pow(input[0] - 1.9277429612091217, 2.0) + math.pow(input[1] - -0.7271817572945373, 2.0) + math.pow(input[2] - -0.245780535138976, 2.0) + math.pow(input[3] - -0.009627950976170033, 2.0)))


def kernel_19(input):
    return math.exp(-0.020024439996915805 * (math.pow(input[0] - 1.8029487574342293, 2.0) + math.pow(input[1] - -1.3851695105646293, 2.0) + math.pow(input[2] - -0.16627410588482933, 2.0) + math.pow(input[3] - 0.03962206589336051, 2.0)))


def kernel_20(input):
    return math.exp(-0.020024439996915805 * (math.pow(input[0] - 1.6306704465254604, 2.0) + math.pow(input[1] - -2.066108278005271, 2.0) + math.pow(input[2] - -0.14444703445211596, 2.0) + math.pow(input[3] - 0.04794919849195751, 2.0)))


def kernel_21(input):
    return math.exp(-0.020024439996915805 * (math.pow(input[0] - 1.7970376447972607, 2.0) + math.pow(input[1] - -1.3632240909857232, 2.0) + math.pow(input[2] - -0.09009464236920393, 2.0) + math.pow(input[3] - -0.1743722458780751, 2.0)))


def kernel_22(input):
    return math.exp(-0.020024439996915805 * (math.pow(input[0] - 2.1788740705586394, 2.0) + math.pow(input[1] - 0.4348088447688418, 2.0) + math.pow(input[2] - -0.057987493737092326, 2.0) + math.pow(input[3] - -0.09476185819928092, 2.0)))


def kernel_23(input):
    return math.exp(-0.020024439996915805 * (math.pow(input[0] - 2.1244949207111388, 2.0) + math.pow(input[1] - 0.2863733264848424, 2.0) + math.pow(input[2] - -0.1436296387928953, 2.0) + math.pow(input[3] - -0.13449090702719427, 2.0)))


def kernel_24(input):
    return math.exp(-0.020024439996915805 * (math.pow(input[0] - 2.3872098064754685, 2.0) + math.pow(input[1] - 1.286759459685292, 2.0) + math.pow(input[2] - -0.058439170804450304, 2.0) + math.pow(input[3] - -0.09267911566420782, 2.0)))


def kernel_25(input):
    return math.exp(-0.020024439996915805 * (math.pow(input[0] - 2.2619263680320767, 2.0) + math.pow(input[1] - 0.752607511577102, 2.0) + math.pow(input[2] - -0.15812794751477147, 2.0) + math.pow(input[3] - -0.15425260106130673, 2.0)))


def kernel_26(input):
    return math.exp(-0.020024439996915805 * (math.pow(input[0] - 1.904368934357701, 2.0) + math.pow(input[1] - -0.4697294732379299, 2.0) + math.pow(input[2] - 0.03058404698477742, 2.0) + math.pow(input[3] - -0.11465753078494785, 2.0)))


def kernel_27(input):
    return math.exp(-0.020024439996915805 * (math.pow(input[0] - 2.366513332844244, 2.0) + math.pow(input[1] - 1.357928915155365, 2.0) + math.pow(input[2] - -0.18860180760282302, 2.0) + math.pow(input[3] - -0.1507213133612441, 2.0)))


def kernel_28(input):
    return math.exp(-0.020024439996915805 * (math.pow(input[0] - 0.2997173061692673, 2.0) + math.pow(input[1] - 0.06301006546007158, 2.0) + math.pow(input[2] - 0.28790054072088084, 2.0) + math.pow(input[3] - 0.0006913145500485117, 2.0)))


def kernel_29(input):
    return math.exp(-0.020024439996915805 * (math.pow(input[0] - 0.43367354928947716, 2.0) + math.pow(input[1] - 0.1801183562138318, 2.0) + math.pow(input[2] - 0.5129510891651016, 2.0) + math.pow(input[3] - 0.025962310692856618, 2.0)))


def kernel_30(input):
    return math.exp(-0.020024439996915805 * (math.pow(input[0] - 0.2572179921404531, 2.0) + math.pow(input[1] - 0.7799374048427752, 2.0) + math.pow(input[2] - 0.1372375967627341, 2.0) + math.pow(input[3] - -0.06129361962027276, 2.0)))


def kernel_31(input):
    return math.exp(-0.020024439996915805 * (math.pow(input[0] - 0.9300192459746763, 2.0) + math.pow(input[1] - 2.287189698130307, 2.0) + math.pow(input[2] - 0.2321731532002273, 2.0) + math.pow(input[3] - -0.009909855707972698, 2.0)))


def kernel_32(input):
    return math.exp(-0.020024439996915805 * (math.pow(input[0] - -0.09807114290975139, 2.0) + math.pow(input[1] - -0.708754954678056, 2.0) + math.pow(input[2] - 0.12947998301617475, 2.0) + math.pow(input[3] - 0.0002295170790072053, 2.0)))


def kernel_33(input):
    return math.exp(-0.020024439996915805 * (math.pow(input[0] - -0.004817502749944399, 2.0) + math.pow(input[1] - -0.7200162672470115, 2.0) + math.pow(input[2] - 0.20366769532344967, 2.0) + math.pow(input[3] - 0.025153366346583876, 2.0)))


def kernel_34(input):
    return math.exp(-0.020024439996915805 * (math.pow(input[0] - 0.25236272581933417, 2.0) + math.pow(input[1] - 0.9827587833474279, 2.0) + math.pow(input[2] - 0.2145946262878665, 2.0) + math.pow(input[3] - 0.04682144813271267, 2.0)))


def kernel_35(input):
    return math.exp(-0.020024439996915805 * (math.pow(input[0] - 0.1595697879715907, 2.0) + math.pow(input[1] - 0.5320425830096837, 2.0) + math.pow(input[2] - 0.30382470801024136, 2.0) + math.pow(input[3] - 0.049337499382464345, 2.0)))


def kernel_36(input):
    return math.exp(-0.020024439996915805 * (math.pow(input[0] - -0.21368816273417138, 2.0) + math.pow(input[1] - -1.1021472925968736, 2.0) + math.pow(input[2] - 0.36416287323531155, 2.0) + math.pow(input[3] - 0.06124583718435954, 2.0)))


def kernel_37(input):
    return math.exp(-0.020024439996915805 * (math.pow(input[0] - 0.3640413630309725, 2.0) + math.pow(input[1] - 1.1593916934050457, 2.0) + math.pow(input[2] - 0.19709811595565777, 2.0) + math.pow(input[3] - 0.057355365044639145, 2.0)))


def kernel_38(input):
    return math.exp(-0.020024439996915805 * (math.pow(input[0] - 0.25457193303388354, 2.0) + math.pow(input[1] - 0.26987132167582356, 2.0) + math.pow(input[2] - 0.18553159033798095, 2.0) + math.pow(input[3] - 0.1256113133123515, 2.0)))


def kernel_39(input):
    return math.exp(-0.020024439996915805 * (math.pow(input[0] - 0.28690063300285773, 2.0) + math.pow(input[1] - 0.1782038732962513, 2.0) + math.pow(input[2] - 0.2682597325676472, 2.0) + math.pow(input[3] - 0.09838980565800594, 2.0)))


def kernel_40(input):
    return math.exp(-0.020024439996915805 * (math.pow(input[0] - 0.8398555658274028, 2.0) + math.pow(input[1] - 2.6717991297310153, 2.0) + math.pow(input[2] - 0.13782834228832833, 2.0) + math.pow(input[3] - 0.0767206697136898, 2.0)))


def kernel_41(input):
    return math.exp(-0.020024439996915805 * (math.pow(input[0] - 0.6365658968838631, 2.0) + math.pow(input[1] - 1.719649854722244, 2.0) + math.pow(input[2] - 0.09353297576303848, 2.0) + math.pow(input[3] - 0.07362084708712173, 2.0)))


def kernel_42(input):
    return math.exp(-0.020024439996915805 * (math.pow(input[0] - 0.1707593490844087, 2.0) + math.pow(input[1] - -0.40305975248713943, 2.0) + math.pow(input[2] - 0.27037621998891653, 2.0) + math.pow(input[3] - 0.09571763740415967, 2.0)))


def kernel_43(input):
    return math.exp(-0.020024439996915805 * (math.pow(input[0] - 0.24184125118036465, 2.0) + math.pow(input[1] - 0.7853980236679896, 2.0) + math.pow(input[2] - 0.17923672360980125, 2.0) + math.pow(input[3] - -0.1906569043315123, 2.0)))


def kernel_44(input):
    return math.exp(-0.020024439996915805 * (math.pow(input[0] - 0.08909728825704759, 2.0) + math.pow(input[1] - 0.6160576223399692, 2.0) + math.pow(input[2] - 0.42837694195822806, 2.0) + math.pow(input[3] - -0.091154456690644, 2.0)))


def kernel_45(input):
    return math.exp(-0.020024439996915805 * (math.pow(input[0] - -0.1792762377279692, 2.0) + math.pow(input[1] - -0.7390689561162557, 2.0) + math.pow(input[2] - 0.4943644657072202, 2.0) + math.pow(input[3] - -0.06237088685424656, 2.0)))


def kernel_46(input):
    return math.exp(-0.020024439996915805 * (math.pow(input[0] - -0.11132458676780972, 2.0) + math.pow(input[1] - -0.29522926802511557, 2.0) + math.pow(input[2] - 0.25841365942965033, 2.0) + math.pow(input[3] - -0.20201604364313436, 2.0)))


def kernel_47(input):
    return math.exp(-0.020024439996915805 * (math.pow(input[0] - -0.2873961017418786, 2.0) + math.pow(input[1] - -2.4803034659414624, 2.0) + math.pow(input[2] - 0.11893439302070868, 2.0) + math.pow(input[3] - 0.007617314346764057, 2.0)))


def kernel_48(input):
    return math.exp(-0.020024439996915805 * (math.pow(input[0] - 0.29816034524260415, 2.0) + math.pow(input[1] - 0.19671816184514387, 2.0) + math.pow(input[2] - 0.0421786945852204, 2.0) + math.pow(input[3] - -0.051718355787991555, 2.0)))


def kernel_49(input):
    return math.exp(-0.020024439996915805 * (math.pow(input[0] - 0.8469112031848226, 2.0) + math.pow(input[1] - 2.0448450101066635, 2.0) + math.pow(input[2] - 0.010297554981542853, 2.0) + math.pow(input[3] - -0.006030288353271682, 2.0)))


def kernel_50(input):
    return math.exp(-0.020024439996915805 * (math.pow(input[0] - 0.1763578277271088, 2.0) + math.pow(input[1] - -0.3832140807331699, 2.0) + math.pow(input[2] - 0.04774586561654975, 2.0) + math.pow(input[3] - -0.03796702855893001, 2.0)))


def kernel_51(input):
    return math.exp(-0.020024439996915805 * (math.pow(input[0] - 0.6713058663487016, 2.0) + math.pow(input[1] - 0.6410268714508353, 2.0) + math.pow(input[2] - -0.008181831128827038, 2.0) + math.pow(input[3] - -0.071513079511302, 2.0)))


def kernel_52(input):
    return math.exp(-0.020024439996915805 * (math.pow(input[0] - 0.07971470129031782, 2.0) + math.pow(input[1] - -0.4604697813179865, 2.0) + math.pow(input[2] - 0.11439950326721333, 2.0) + math.pow(input[3] - 0.004624898674790185, 2.0)))


def kernel_53(input):
    return math.exp(-0.020024439996915805 * (math.pow(input[0] - 0.4400272227879208, 2.0) + math.pow(input[1] - -0.22592428435976705, 2.0) + math.pow(input[2] - 0.40146865989237324, 2.0) + math.pow(input[3] - 0.06549798449837595, 2.0)))


def decision_0(input):
    return 0.07494931421674175 + input[0] * 1.0 + input[6] * 0.8043564564438792 + input[7] * 1.0 + input[8] * 1.0 + input[10] * 0.00767534110495552 + input[14] * -0.7083122780613091 + input[17] * -0.10371951948752552 + input[20] * -1.0 + input[24] * -1.0 + input[27] * -1.0


def decision_1(input):
    return 0.1095140368947386 + input[0] * 1.0 + input[1] * 0.6023012341442024 + input[2] * 1.0 + input[3] * 1.0 + input[4] * 0.8956290542545827 + input[5] * 1.0 + input[6] * 1.0 + input[7] * 1.0 + input[8] * 1.0 + input[9] * 1.0 + input[10] * 1.0 + input[30] * -0.011471208569350123 + input[32] * -1.0 + input[34] * -1.0 + input[35] * -1.0 + input[36] * -1.0 + input[37] * -0.48645907982943515 + input[40] * -1.0 + input[43] * -1.0 + input[44] * -1.0 + input[45] * -1.0 + input[46] * -1.0 + input[47] * -1.0


def decision_2(input):
    var0 = -0.029152015583256922 + input[11] * 1.0 + input[12] * 1.0 + input[13] * 0.2853633621347227 + input[14] * 0.21968733163609608 + input[15] * 1.0 + input[16] * 1.0 + input[17] * 1.0 + input[18] * 1.0 + input[19] * 1.0 + input[20] * 1.0 + input[21] * 1.0 + input[22] * 1.0 + input[23] * 1.0 + input[24] * 1.0 + input[25] * 1.0 + input[26] * 1.0 + input[27] * 1.0 + input[28] * -1.0 + input[29] * -1.0 + input[31] * -1.0 + input[33] * -1.0 + input[38] * -0.5050506937708188 + input[39] * -1.0 + input[40] * -1.0 + input[41] * -1.0 + input[42] * -1.0 + input[47] * -1.0 + input[48] * -1.0 + input[49] * -1.0 + input[50] * -1.0 + input[51] * -1.0
    var1 = (input[52] * -1.0 + input[53] * -1.0)
    return var0 + var1

"""The kernels that are copied into a model module. Each model gets only those that it calls.

Nothing stored is negative. Vectors are array("I") with _ZERO added, and tables are bytes of
16-bit words with _TABLE_ZERO added. stages.py proves that no sum here leaves 32 bits.

Viper keeps only a function's first two variables in registers, and parameters count first. So
each kernel's two busiest variables lead its parameters, and callers pass 0 for both. Loops count
down where they can, since a test for zero costs a third of a comparison.
"""

import micropython
from micropython import const

TYPE_CHECKING = False
if TYPE_CHECKING:
    from viper import ptr16, ptr32

_ZERO = const(1 << 29)
_TABLE_ZERO = const(32768)
_BASIS_BITS = const(13)
_RADIUS = const(16383)
_FARTHEST = const(1 << 27)
_LOG_ONE_BITS = const(14)
_LOG_BITS = const(12)
_WEIGHT_BITS = const(8)


@micropython.viper
def _standardise(
    index: int, value: int, features: object, table: object, count: int, limit: int, result: object
) -> int:
    """Centre each feature and scale it by a power of two. The table holds (centre, shift)."""
    values = ptr16(features)
    words = ptr16(table)
    scaled = ptr32(result)
    index = count
    while index:
        index -= 1
        value = ((values[index] - words[index + index]) * 512) >> words[index + index + 1]
        if value > limit:
            value = limit
        elif value + limit < 0:
            value = 0 - limit
        scaled[index] = value + _ZERO
    return count


@micropython.viper
def _affine(
    column: int,
    total: int,
    vector: object,
    width: int,
    table: object,
    offsets: object,
    height: int,
    shift: int,
    limit: int,
    result: object,
) -> int:
    """Multiply by a matrix of `height` rows, shift, and add an offset to each row."""
    values = ptr32(vector)
    weights = ptr16(table)
    added = ptr32(offsets)
    outputs = ptr32(result)
    start = 0
    for row in range(height):
        total = 0
        column = width
        while column:
            column -= 1
            total += (weights[start + column] - _TABLE_ZERO) * (values[column] - _ZERO)
        total = (total >> shift) + (added[row] - _ZERO)
        if total > limit:
            total = limit
        elif total + limit < 0:
            total = 0 - limit
        outputs[row] = total + _ZERO
        start += width
    return height


@micropython.viper
def _rbf_duels(
    column: int,
    distance: int,
    vector: object,
    width: int,
    table: object,
    class_table: object,
    classes: int,
    offsets: object,
    exponentials: object,
    distance_shift: int,
    far: int,
    shift: int,
    scratch: object,
    result: object,
) -> int:
    """The margin of every duel between two classes.

    The table holds each support vector, class by class, followed by its weight in the duel with
    each other class. For each class, the class table holds the numbers of those duels, and then
    its count of vectors.
    """
    values = ptr32(vector)
    words = ptr16(table)
    class_words = ptr16(class_table)
    added = ptr32(offsets)
    steps = ptr16(exponentials)
    sums = ptr32(scratch)
    duels = ptr32(result)
    rivals = classes - 1
    for duel in range((classes * rivals) >> 1):
        duels[duel] = added[duel]

    following = 0
    for own in range(classes):
        for rival in range(rivals):
            sums[rival] = _ZERO
        own_duels = own * classes
        vectors_left = class_words[own_duels + rivals]
        while vectors_left:
            vectors_left -= 1
            start = following
            weights = start + width
            following = weights + rivals

            distance = 0
            column = width
            while column and distance < far:
                column -= 1
                gap = words[start + column] + (_ZERO - _TABLE_ZERO) - values[column]
                distance += gap * gap
            if distance >= far:
                continue

            # exp(-d) in 15 bits: a table in steps of 1/32, and 1 - f + f*f/2 for the rest.
            distance >>= distance_shift
            rest = distance & 1023
            kernel = steps[distance >> 10]
            kernel -= (kernel * (rest - ((rest * rest) >> 16)) + 16384) >> 15

            column = rivals
            while column:
                column -= 1
                sums[column] = sums[column] + (
                    ((words[weights + column] - _TABLE_ZERO) * kernel) >> shift
                )

        for rival in range(rivals):
            duels[class_words[own_duels + rival]] += sums[rival] - _ZERO
    return classes


@micropython.viper
def _vote(duel: int, margin: int, vector: object, classes: int, result: object) -> int:
    """Score each class by its worst duel, and keep the one with the most wins on top."""
    duels = ptr32(vector)
    scores = ptr32(result)
    winner = 0
    most_wins = -1
    top = 0
    for own in range(classes):
        wins = 0
        worst = _ZERO
        duel = own - 1
        for rival in range(classes - 1):
            if rival < own:
                margin = _ZERO - duels[duel]
                wins += 1 if margin >= 0 else 0
                duel += classes - rival - 2
            else:
                duel += 1
                margin = duels[duel] - _ZERO
                wins += 1 if margin > 0 else 0
            if margin < worst:
                worst = margin
        scores[own] = worst + _ZERO
        if wins > most_wins:
            winner = own
            most_wins = wins
        if worst + _ZERO > top:
            top = worst + _ZERO
    # In a cycle of wins every class has lost a duel. The winner then leads by the least margin.
    if most_wins < classes - 1 or top <= _ZERO:
        scores[winner] = top + 1
    return classes


@micropython.viper
def _mahalanobis(
    column: int,
    total: int,
    vector: object,
    size: int,
    order: object,
    centres: object,
    whitening: object,
    bases: object,
    stride: int,
    classes: int,
    views: int,
    width: int,
    shift: int,
    scratch: object,
    result: object,
) -> int:
    """Each class's squared Mahalanobis distance, for one view after another.

    `order` puts each channel's `width` features side by side. View 0 has them all, and view n
    omits channel n - 1: its share of every sum is taken off again, exactly, and the directions
    that it spanned are projected out. Both matrices are lower triangular: `whitening` is stored
    by rows, and `bases` by columns. The next class's are `stride` words further on.
    """
    values = ptr32(vector)
    places = ptr16(order)
    means = ptr16(centres)
    weights = ptr16(whitening)
    directions = ptr16(bases)
    work = ptr32(scratch)
    squares = ptr32(result)
    # The scratch holds the deviations, then their weighted sums, then a view's coordinates.
    sums = size
    coordinates = size + size
    half = (1 << shift) >> 1
    for label in range(classes):
        start = label * stride
        for row in range(size):
            work[row] = values[places[row]] - (means[label * size + row] - _TABLE_ZERO)
            total = 0
            column = row + 1
            while column:
                column -= 1
                total += (weights[start + column] - _TABLE_ZERO) * (work[column] - _ZERO)
            work[sums + row] = total + _ZERO
            start += row + 1

        direction = label * stride
        for view in range(views):
            stop = view * width
            first = stop - width if view else 0
            start = label * stride
            for row in range(size):
                total = work[sums + row] - _ZERO
                column = stop if stop <= row else row + 1
                while column > first:
                    column -= 1
                    total -= (weights[start + column] - _TABLE_ZERO) * (work[column] - _ZERO)
                total = (total + half) >> shift
                if total > _RADIUS:
                    total = _RADIUS
                elif total + _RADIUS < 0:
                    total = 0 - _RADIUS
                work[coordinates + row] = total + _ZERO
                start += row + 1

            for omitted in range(first, stop):
                start = coordinates + omitted
                total = 1 << (_BASIS_BITS - 1)
                column = size - omitted
                while column:
                    column -= 1
                    weight = directions[direction + column] - _TABLE_ZERO
                    total += weight * (work[start + column] - _ZERO)
                total >>= _BASIS_BITS
                column = size - omitted
                while column:
                    column -= 1
                    weight = directions[direction + column] - _TABLE_ZERO
                    along = (weight * total + (1 << (_BASIS_BITS - 1))) >> _BASIS_BITS
                    work[start + column] = work[start + column] - along
                direction += size - omitted

            total = 0
            column = size
            while column and total < _FARTHEST:
                column -= 1
                along = work[coordinates + column] - _ZERO
                total += _FARTHEST if along > _RADIUS or along + _RADIUS < 0 else along * along
            if total > _FARTHEST:
                total = _FARTHEST
            squares[view * classes + label] = total + _ZERO
    return classes


@micropython.viper
def _likelihoods(
    rest: int,
    cost: int,
    vector: object,
    weights: object,
    knee: int,
    offsets: object,
    classes: int,
    views: int,
    distances: int,
    result: object,
) -> int:
    """Each class's log-likelihood in each view, and then the first `distances` squares unchanged.

    For a Student t, the square is replaced by the view's weight times the logarithm of the square
    plus the knee. A Gaussian has no knee, and takes the square as it is.
    """
    squares = ptr32(vector)
    factors = ptr16(weights)
    added = ptr32(offsets)
    scores = ptr32(result)
    for view in range(views):
        for at in range(view * classes, (view + 1) * classes):
            cost = squares[at] - _ZERO
            if knee:
                # Each squaring doubles the logarithm, which shows its next bit.
                rest = cost + knee
                cost = 0
                for _ in range(_LOG_BITS + 1):
                    cost <<= 1
                    while rest >> (_LOG_ONE_BITS + 1):
                        rest >>= 1
                        cost += 1
                    rest = rest * rest >> _LOG_ONE_BITS
                cost = cost * factors[view] >> _WEIGHT_BITS
            scores[at] = added[at] - cost
    for at in range(distances):
        scores[views * classes + at] = squares[at]
    return classes

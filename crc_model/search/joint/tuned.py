"""The tuned numbers of joint fitting, with what each does. See `search/tuned.py`."""

# Levenberg-Marquardt
LEAST_LOSS = 3e-10  # about the resolution of a 16-bit input
SAMPLED = 3000  # rows from which spreads and noise gains are measured
SPECTRUM = 256  # samples to a transform, in judging how far errors are correlated
RIDGE = 0.3  # times the loss that a weight removes by chance
FIRST_DAMPING, LEAST_DAMPING, LAST_DAMPING = 1e-8, 1e-12, 1e2  # of the Hessian's diagonal
STIFFER = 12  # factor on the damping after a step that fails
SETTLED = 3e-4  # of the loss: a step that promises less is not taken
CHORDS = 3  # further steps with the same derivatives
CORRECTABLE = 1e3  # times the loss, beyond which such steps cannot save a trial
FIRST_STEPS, STEPS = 12, 4  # on new data, and after a change of shape

# The estimate of area, in LUTs
CREST = 7  # a signal's range, in standard deviations
DIGIT_PRICES = 6  # of a LUT: the error of a weight that is not worth another digit
DIGIT_BITS, MAX_DIGITS = 3, 6  # by which each signed digit refines a weight
TERM_BIT, BIAS_BIT, DELAY_BIT = 0.72, 0.3, 0.2  # for a bit of a term, of a bias, and of a delay
PRODUCT_BIT = 1.5  # for each bit of a product, beyond the triangle of its rows
NEW_DIGITS = 1.7  # expected of each link of a new unit, but for its first
PROBES = 300  # samples that show a candidate's spread
CLIP_LUTS, DSP_LUTS = 6, 3
QUANTIZATION = 0.2  # of an area's price is the loss that truncation and rounding add
REPRICINGS = 6  # tries at the price that meets a budget

# Loops
SECTION_GAIN, LOOP_GAIN = 1.15, 2  # they slow the clock, so they have to divide the loss by this
LOOP_NS, ADDER_NS, PRODUCT_NS = 5.5, 2.0, 13.0  # a clipped sum; each doubling of its terms
SLOWEST_LOOP = 40  # nanoseconds, if no clock is asked for
LOOP_MARGIN = 0.8  # of a cycle, as widths are not yet known
BURST, RECOVERED = 200, 2  # samples of an overload, and the factor on the loss that it may leave

# Proposals
SHARES = {  # of the draws
    "link": 0.35,
    "rectifier": 0.24,
    "product": 0.26,
    "power": 0.03,
    "lag": 0.06,
    "resonator": 0.04,
    "stop": 0.02,
}
DIRECT = 0.3  # chance that the target is an output, and not any sum
WRAPS = 0.4  # chance that what reads its own target comes after it, and closes no loop
LOOP_DELAY = 4  # the most at which a unit reads itself: a longer one would be a comb filter
NEAR, INPUTS = 0.3, 0.3  # chances that a source is one that the target reads, or an input
BESIDE = 0.4  # chance that a delay is next to one at which its source is read
ECHOES = 0.03  # chance that it is where an input is most like the error
MAX_DELAY, LONG_DELAY = 32, 1024  # samples, of an input: drawn at random, and as such an echo
DEEP_DELAY = 0.8  # exponential law of a unit's delay
TAPS = (0.6, 0.3, 0.1)  # chances of 1, 2 and 3 terms in a new sum
GAINS = (-1, -1, -0.5, -0.25, 0.25, 0.5, 1, 1)  # of such a term, in standard deviations
SATURATING = 0.2  # chance that a rectifier has an upper limit too
SQUARES, ENVELOPES = 0.35, 0.7  # chances that both factors are the same: real ones, and pairs
KNOWN, BENT = 0.6, 0.5  # chances that a pair's gain is of signals that are there, and rectified
MIRRORED = 0.15  # chance of a conjugate, as an I/Q imbalance gives
LOWEST_ANGLE, DAMPINGS = 0.01, (0.02, 1.0)  # of a resonator: radians a sample, and 1 / 2Q
PLAYS = (0.05, 2.0)  # the least and most that a stop or a clip spans, in standard deviations

# Growth
CANDIDATES, CHOICE = 160, 8  # drawn in a step: at least, and for each that may be added
ELITE = 10  # best of them that are varied
BATCH = 12  # weights of a network for each further addition in a step
FLOAT = 0.15  # of the best addition's gain per LUT has to be reached by all that is added or stays
DEARER = 3  # times the best network's price, for its loss, is the most that a step is charged
FAILURES = 4  # removals that the data refutes, after which pruning stops
SUSPECT = 1.5  # times its cost: a link that seems worth less is looked at
ANCHORED = 1 / 4  # of the usual chance to be cut out, for a unit that is another's main source
AMPUTATED = 16  # units for each further one that is cut out
PROGRESS, STALL = 0.01, 3  # in the logarithm of the loss; steps without it before a unit is cut out
WANDER = 0.05  # the most by which a network may be worse than the best, and yet be gone on from
LOST = 8  # and the most by which it may get worse on the way
PATIENCE = 60  # steps with no better network, at an effort of 1, after which a line ends
SLACK, SHORTFALL = 0.7, 3  # of a goal's loss is aimed for; the power of the area that a miss counts

# Rounding
PRUNINGS = 3  # rounds, at the final price
TURNS = 3  # in which weights are rounded
ROUNDING_DAMPING = (1e-8, 1e-3)  # the first that is tried, and the most that the next turn inherits
WIRE_BIT = 0.15  # LUTs for a bit of a signal that has no adder
HEADROOM = 1.25  # times the range of the data, for larger values in new data
READER_BIT = 1.2  # LUTs in each reader for one more bit at the top of a signal
SITES_A_LUT = 1.52  # of the budget, counting the bits of carry chains that have no LUT
DRIFT_PARTS, DRIFTING = 8, 0.8  # of the data; Kendall's tau from which their gains show a drift

# The race
WORK = (2e10, 2.5e7)  # nanoseconds: fixed, and for each LUT of the budget
LEAST_WORK = 4e9  # under which growth alone does better, as a line then takes too few steps
STEP_WORK = (2e7, 4e5, 800, 60, 400)  # fixed; by weight, sample and edge; weights that double that
OUTPUT_EDGES = 20  # that an output counts as, for its share in scoring the candidates
LINE_WORK = 6e8  # the least that is worth a line's setting up, in a round
ROUNDS = ((6, 0.4), (4, 0.7), (2, 1.0))  # the lines in each, and the share of the rows that it sees
LAST, LAST_ROWS = 0.2, 2  # of the work refines the winner, on so many times the rows
TRUSTED = 1.5  # times the winner's loss, beyond which its refinement is dropped
BOLDER = 2  # factor on the price, from under which the budget is filled
CALIBRATED, SCALES = 30, (0.6, 1.6)  # LUTs from which a line corrects its estimates, and how far
EXCESS = 2  # the power of the area that a line's loss is charged for exceeding the budget
CHANGES_SHARE = 0.8  # of the budget, for a network of the targets' changes
SLOW = 0.03  # of a target's variance is more than that of its changes, if it is slow
MAX_CHANNELS = 32  # inputs and targets. Growth is better at finding the few that matter among many.

# The rows that are seen
ROWS_A_LUT, ROWS = 7, (6000, 40_000)
MAX_RESIDUALS = 80_000  # rows times targets, which bounds the memory
STRETCH = 2000  # rows in one piece
LONG_MEMORY, REMEMBERED = 200, 0.4  # samples, and the correlation across them that forbids pieces
UNBROKEN = 100_000  # samples on which an integer network is judged, so that a slow drift shows

# Short records
SHORT = 2000  # rows
OVERFITTING = 3  # factor from training to validation loss, from which a committee is formed
COMMITTEE = 0.6  # of the work
KINDS, FOLDS, BLOCKS = 4, 5, 10  # of line; each is grown on every fold of so many blocks
TRIMMED = 0.2  # of the members' answers, at each end, count as the next one
DISSENT = 9  # times their loss: a made-up row on which they differ by more is not taught
MADE_UP = 5000  # samples
PIECES, JOINTS = 5, 30  # of the longest in a series, and the places tried for each to begin
SPLICE_GAIN = 0.15  # the most by which a piece is louder or softer

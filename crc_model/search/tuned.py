"""Every tuned number of the search, with what it does.

A reason given here is an argument, not a measurement. Changing a number changes the design that
a seed gives, and `tests/model/test_quality.py` catches a large loss.
"""

# Drawing a neuron's taps
MAX_DELAY = 32  # samples: a delay line costs flip-flops for every one
TAP_COUNTS = (0.3, 0.55, 0.15)  # chances of 1, 2 and 3 taps: each after the first costs an adder
DELAYED = 0.8  # chance that a tap on an input draws a delay at all
DEEP = 0.45  # chance that a tap reads a neuron, and no input
DEEP_DELAY = 0.55  # geometric law of such a tap's delay: short, as the neuron has its own
QUIETER = 0.6  # geometric law of the octaves by which a tap is weaker than unit spread
LEAST_SPREAD = 1 / 64  # of a signal's ceiling, so that a signal at rest gets no huge gain
PLAIN_TAP = 0.4  # chance that a neuron with one tap is made linear, to serve as a filter's tap
VARIATIONS = {  # the independent chance of each change to a good neuron: small ones are likelier
    "draw a tap": 0.2,
    "step a delay": 0.25,
    "step a gain": 0.3,
    "flip a sign": 0.07,
    "nudge the activation": 0.5,
    "draw an activation": 0.1,
    "draw a memory": 0.1,
    "step the memory": 0.15,
    "remove a tap": 0.08,
    "nudge the memory": 0.5,
}

# The families' shares of the draws
RECTIFIERS, LINEAR = 0.9, 0.1  # the readout is linear already
WINDOWS, ACCUMULATORS = 0.3, 0.1  # only where a result comes once a sequence
LEAKY, MEMORYLESS = 0.15, 0.85  # for a result at every sample, which delays mostly serve
SEQUENCE_LEAKY, SEQUENCE_MEMORYLESS = 0.4, 0.2  # a sequence's end must remember its start

# The families' own numbers
TOP_QUANTILE = 0.99  # a threshold above all samples would give a constant
QUANTILE_NUDGE = 0.06  # standard deviation of a threshold's move, among the samples
THRESHOLD_BITS = 4  # kept below the sum's spread: a constant with few ones is cheap
THRESHOLD_ROOM = 1 / 16  # of the spread, left between a threshold and the largest sum
SATURATING = 0.3  # chance that a rectifier also saturates within the samples
LEAST_REACH, REACH_RANGE = 0.1, 0.7  # where it then does, from its threshold to the largest sample
HEADROOM = 1.4  # otherwise it saturates this far out, for larger values in new data
LEAST_SPAN = 1 / 4  # of the sum's spread, so that a rectifier is never a mere step
OPEN_SPAN = 7 / 8  # of a power of two: a limit with few ones that wastes little of its width
MAX_SHIFT = 12  # log2 of the longest time constant: the state grows by as many bits
SAMPLE_SHIFT = 7  # the same for a result at every sample
WINDOW_RATIO = 64  # of a sequence to the shortest window that is drawn
WINDOW_LEAD = 0.2  # draws begin this far before a sequence, so that some windows open with it
WINDOW_NUDGE = (0.5, 5)  # an edge moves by about half a sample and a fifth of the window
WINDOW_BITS = 3  # of a window's edges, so that the clock is cheaply compared with them

# Simulating candidates
PROBES = 192  # samples of a candidate's sum, among which its threshold is placed
PROBE_MEMORY = 2  # time constants before a sequence's end, within which those samples lie
MEMORY = 7  # time constants, after which a leaky state has forgotten all but a thousandth
LEAST_SUM_SPREAD = 1 / 4096  # of the largest tap, for a sum that the probes find constant
VALUE_BITS, CLASS_BITS = 13, 8  # kept below a sum's spread until widths are chosen
USEFUL_VALUE_BITS, USEFUL_CLASS_BITS = 8, 4  # a loop must meet the clock with a drive this wide
CONSTANT = 1e-3  # codes of spread, under which a candidate counts as a constant

# Forward selection
ELITE = 12  # best candidates that are varied, and carried to the next step
ROUNDS = 2  # of variation in a step
FRESH, INHERITED, VARIED = 0.75, 0.25, 0.5  # of `candidates`: random, from neurons, in a round
PER_STEP = FRESH + INHERITED + ROUNDS * VARIED  # so a step runs this many times `candidates`
LEAST_LOSS = 1e-9  # the inputs' own resolution: no loss counts as smaller
LEAST_GAIN = LEAST_LOSS * 1e-3  # per LUT, under which selection stops
MAX_FEATURES = 300  # unless the budget has room for more: refitting takes their number cubed
SHRINK, REGROW = 0.88, 1.17  # of the area: a cycle of swaps goes down to one and up to the other
VITAL = 4  # a feature stays if it is worth so many times the loss: fewer bits save more gently
FIRST_STEPS, REFIT_STEPS = 30, 8  # of L-BFGS: a refit starts from the last weights
REFITS = 3  # after a reservoir is restored, as its weights start from zero

# The estimate of area while widths are open, in LUTs
FLIP_FLOP = 0.3  # the budget allows two for each LUT, but they are seldom what runs out
CLIP_LUTS = 5  # a rectifier's tests; the flip-flops' own reset does the rest
WINDOW_LUTS, OPENING_LUTS = 4, 3  # comparisons of the clock with a window's end and start
SHIFT_LUTS = 1.5  # for each bit that a state has more than its drive
SIGNAL_BIT = 0.5  # for each bit of any signal, in whatever reads it
HEAP_BIT = 0.7  # for each bit that the readout's sum takes in
DIGITS = (1, 6, 10)  # bits by which a weight's successive signed digits are narrower than its term
TERM_LUTS, LEAST_BITS = 4, 3  # the least that a term of the readout costs, and reads
OUTPUT_STEPS = 4  # of the output's last bit in the error's standard deviation
FEATURE_BITS, FEATURE_LUTS = 6, 2  # to which scores narrow a feature, and the test for that
SCORE_LUTS = 24  # a class's accumulator and its match in the argmax
OVERSHOOT = 1.25  # the estimate runs this far ahead of the LUTs left once widths are chosen

# Validation and model selection
FOLDS = 5  # one is for validation
SURE = 2.0  # standard errors of margin on a goal
BLOCKS = 12  # of validation rows, long enough to err independently
TEMPERATURES = (1, 1.5, 2.2)  # factors tried on scores, which regularisation leaves too timid
LEAST_SQUARES = 10 * LEAST_LOSS  # added to a squared error, so that it has a logarithm
LEAST_BRIER = 0.01  # added to a Brier score, so that a near-perfect one stops buying LUTs
DOUBT, ALIKE = 0.5, 2  # classifiers count as alike within these standard errors and factor of area
THRIFT = 0.04  # twice the LUTs must remove about 3% of the squared error
BASE_LUTS = 20  # added to an area in that rule, so that the tiniest designs are not favoured
SIZES, SMOOTHED = 48, 7  # areas at which a setting is judged, and how many are averaged
FIRST_SHARE, FIRST_LUTS = 0.02, 50  # the first of them is the lesser of these
STILL_GAINING = 4  # a best area among the last so many takes the whole budget
FUTILE_FACTOR, FUTILE_LUTS = 2, 500  # selection stops this far beyond the best area so far
GROWN_SHARE = 0.5  # of the budget, for a reservoir whose weights joint fitting will free
GLANCE_LUTS = 4600  # the most that is grown for that
# By which growth must promise to beat joint fitting, as its rounding is yet to come; and to beat a
# committee, as its one block of a short record may be an easy one.
GLANCE_GAINS = (1.3, 20)
DRAFTS = (0.95, 1.1)  # of the best area: two reservoirs compete
PATIENCE, PROGRESS = 8, 1.02  # swaps end after so many cycles that gain less than this factor
UNSETTLED = 1 / 4  # of the cycles come too early for their validation to be trusted
PRICES = 5  # doublings of the price that a draft tries, at most
LAST_CYCLES = 4  # with the validation data; twice that with copies, which slow overfitting
NOISE, DIFFERENCE = 0.2, 0.6  # in a copy: of a channel's spread, and of two classmates' difference

# Widths and the readout
MEASURED_NOISE = 1 / 8  # of the loss: beyond it, each dropped bit is taken to quadruple the noise
READOUT_RIDGE = 1 / 8  # of selection's ridge is left for the last fit of a regression
READOUT_ROWS = 10  # times the rows of selection go into that fit
UNTRIMMED = 100  # a price this many times below the lowest gives a network with bits to spare

# The smallest design for a goal
SLACK, TIGHT = 0.85, 0.96  # of the goal, for two reservoirs: the rest is for widths and rounding
SMALLER, LARGER = 0.88, 1.15  # factors on the area after a success and a failure
LOOP_ROOM = 2  # default budgets, in which feedback is tried if nothing else reached the goal
PRICE_RANGE, BISECTIONS = 1000, 6  # the highest price that reaches it is found to a factor of 1.11
SHRUNK = 0.4  # of the first grown size that reaches it: a jointly fitted one this small has won
FINER = 8  # factor on its price, so that bisection begins where the goal is surely met
DESCENTS, LEAST_CYCLES = 2, 5  # independent runs, and the fewest cycles of one

# Output feedback
FEEDBACK_GAIN = 2  # it slows the clock, so it has to halve the squared error, or the area
TEACHER_NOISES = (0.0004, 0.002, 0.01, 0.05)  # in standard deviations of the target
LOOP_SHARES = (0.2, 0.45, 0.7, 1.0)  # of the budget: a larger loop may be less stable
LOOP_RIDGE = 0.3  # slight, as the teacher's noise regularises too
LOOP_PRICE = 0.2  # the whole budget is worth at least this share of the loss
LOOP_TRIES = 2  # at the price that fills the budget: few, as there are many trials
FEWER_CYCLES, MAX_LOOP_CYCLES = 5, 3  # for the same reason, a fifth of the usual cycles
TAUGHT = 0.25  # of FORCE's rows come first with the teacher: from zero, resonances never start
FREE_STEPS = 20_000  # for which a generator must keep its mean and spread
DEAD = 1e3  # times the loss, for one that does not

# Work, in about nanoseconds of one core
WORK = 3e10  # at an effort of 1
MAX_ROWS, MAX_SAMPLES = 10_000, 2_500_000  # that selection sees, which bounds time and memory
ROWS_A_LUT = 4  # that it sees of values by sample, if that is more
LEAST_FEATURES = 4  # expected of any budget
SAMPLE_LUTS = 14  # expected of a feature, with a result at every sample
SAMPLE_WORK = (8000, 3, 40, 1 / 8)  # of a candidate: fixed, by row, by feature, by its square
SAMPLE_RUNS, SAMPLE_CANDIDATES = 8, (32, 256)  # work for each of a step's candidates; their range
SAMPLE_RIDGES, SAMPLE_REPEATS = (0.1, 0.6, 4.0), 2  # the settings compared, and how often at most
CYCLE_WORK, MAX_CYCLES = 0.3, 40  # a cycle's share of a whole run's work, and the most cycles
SEQUENCE_LUTS = (20, 1.5)  # expected of a feature, with a result a sequence: fixed, by class
SEQUENCE_WORK = (6000, 12, 5)  # of a candidate: fixed, by sequence, and samples a nanosecond
SEQUENCE_RUNS, SEQUENCE_CANDIDATES = 12, (32, 128)  # as for samples
WEAK_RIDGE, COPIES_RIDGE, STRONG_RIDGE = 0.3, 1.0, 3.0  # the second is the first, beside copies
CLASS_ROWS = 4  # sequences that selection sees of each class, however long they are
JITTERED_ROWS = 4000  # small sets of sequences are made up to this many with copies
LEAST_COPIES, MAX_COPIES = 3, 12  # fewer make too little difference to compare

# A class for every sample
DECISION_BITS, USEFUL_DECISION_BITS = 10, 6  # as for values and classes above
DECISION_RIDGES = (
    0.3,
    10.0,
)  # compared, each over the count of rows that do not repeat their class
DECISION_TEMPERATURES = (1, 1.4, 2, 2.8, 4)  # a wide margin leaves scores far too timid
NEWTON_STEPS = 3  # of a refit, which starts from the last weights
LOGIT_NOISE = 2.0  # squared logits, at which the area of a readout is estimated
BRIER_MISSES = 0.7  # the share of misses for each unit of Brier's score, if chances are right
LEAST_MISSES = 3  # are added to those of validation, so that a perfect score stops buying LUTs
DECISION_WORK = (8, 2.0, 1.5)  # of a candidate by row and by sample, and the runs in all the work
CYCLE_CANDIDATES = 64  # that the work could afford in a step, for each cycle of swaps
PILOT_SHARE, PILOT_GAIN = 0.4, 1.1  # of the budget; the factor that scores or long taps must gain
LONG_DELAY, FAR = 256, 0.3  # samples; the chance that a tap on a neuron may then reach as far
DRIFT_BLOCKS = 50  # of a recording, whose levels and gains are compared
STEADY = 0.2  # of a signal's spread, or in its logarithm: less drift than this is left alone
DRIFTING = 1.5  # factor on a pilot's loss that training under drift may cost: new data drifts too
SHIFT_REGISTER_LUTS = 1.3  # for each bit of up to 32 samples, with the flip-flop behind them
SYMBOLS = 0.25  # of the rows must change their class, for decision feedback to be tried

# Mining its hard rows
EASY = 0.3  # of the mean hardness is added to each, so that easy rows are drawn too
SAMPLING_ROUNDS = 20  # that bring the chances to add up to the count
STRETCH, SPAN = 800, 40  # samples that are drawn together, and that are run for each row fitted
REMINING = 1.25  # the factor on the steps taken, after which the rows are drawn anew
READOUT_MINED = 4  # times the rows of selection go into the last fit

# An anomaly detector
FORECASTER_SHARE, NORMAL_PARTS = 0.35, 10  # of each of so many parts; the rest sets the threshold
WATCHED_BITS = 8  # that an input keeps, even if it is of no use to the forecast
RESIDUAL_BITS, RESIDUAL_STEPS = 7, 8  # of a residual's size, and its least codes on average
SETTLING = 48  # samples after a reset, for which the forecast lacks a past and is not judged
SMOOTHING_SHIFTS = (5, 8)  # log2 of the time constant: longer hears more, and answers later
EXCURSIONS = 4  # time constants' worth of false alarms should lie above the threshold
SCORE_STEPS = 16  # the least codes in a standard deviation of the normal score
ALARM_LUTS = (110, 55)  # expected of all but the forecaster: fixed, and by channel

# Drawing a pool of counters
POOL_SUMS, POOL_ROWS = 1200, 3000  # at an effort of 1; the rows are made up with copies
POOL_EFFORT = (0.25, 2)  # the least and the largest factor on both
TAUGHT_SEQUENCES = 3000  # that a pool is fitted to: the time goes with the cube of their number
COPIED_VALUES = 1_500_000  # that all rows may hold, if copies are to be made
POOL_BITS = 12  # of an input; a sum drops those that it does not need
KERNELS = {  # the weights of a sum's taps, by their share. Most add up to 0, to ignore an offset.
    (1,): 0.05,
    (1, -1): 0.2,
    (2, -1, -1): 0.3,
    (1, 1, -1, -1): 0.3,
    (1, 1, 1, -1, -1, -1): 0.15,
}
MIXED = 0.6  # chance that a sum's taps read different channels
DELAY_LUTS, REACH = 14, (2, 256)  # of the budget for each step of a delay line, and its limits
COUNTERS_A_SUM = 4
HIGHS = (1, 1, 1, 15)  # the most that a counter adds at a sample, drawn evenly
WINDOW_PARTS = {1: 0.64, 2: 0.12, 4: 0.12, 8: 0.12}  # windows to a sequence, by their share
POOL_PROBES = 32  # samples of a sum for each of its counters, which show its spread
SUM_STEPS = 12  # codes that a sum keeps between its quartiles, at least
COPIES_SPREAD = 0.1  # of a counter's spread in the copies is added to that in the real sequences
CLASSMATES = 0.5  # chance that a copy blends two of one class, and not any two
SPLICED, FADE = 0.3, 0.1  # chance that it takes a stretch of the other, and how gradually
GAIN, LENGTH = 1.25, 0.1  # the most by which a disturbance scales a copy, and changes its length
LOG_GAIN = 3  # the same behind a filter bank, where a gain is only an offset
ROBUST = 1.05  # factor on the validation loss that surviving those disturbances may cost

# Compressing it
FEW_SEQUENCES = 1000  # under so many, the report comes from folds and none is held out
SUBSET_RIDGE = 0.01  # slight, as the teacher's outputs are smooth already
SUBSET_SHRINK, SUBSET_GROWTH, SUBSET_CYCLES = 0.75, 1.35, 3  # of the area, in each cycle of swaps
UNSHARED = 0.7  # of a sum's area is charged to its first counter, as others may share it
LEAST_SHARE = 3e-7  # of the teacher's variance, that a LUT has to explain
DRIVE_BIT, TAP_BIT = 2.5, 0.8  # LUTs for each bit that a counter adds, and each of a tap
COUNTED_LOSS = 0.01  # at which the area of a readout of values is estimated
LOGITS = 4  # for a score of 1, as the teacher fits 0 or 1 for each class
READOUT_PRICE = 1.5  # times the weakest counter's worth, for a LUT of the readout
FITTINGS = (3, 12)  # tries at filling the budget: the usual most, and while none has fitted
FILLED = 0.975  # of the budget: Yosys counts up to 3% more, and a second count takes half a minute
UNFILLED = 0.9  # of the area asked for, under which counters have stopped paying
COMPARABLE = 200  # sequences, under which validation cannot tell growing from compressing

# The filter bank
LEAST_FRAMES, FRAMES = 16, (16, 256)  # in a usual sequence; the fewest and most samples of one
BANK_SHARE, BAND_LUTS, MAX_BANDS = 0.4, 200, 12  # of the budget, for bands of about this area
DRAWN_BANDS = 16  # for each channel, from which those are chosen
FRAME_CYCLES, HIGHEST_CENTRE = 3, 0.42  # cycles of the lowest in a frame, the highest in a sample
KNEE = 0.06  # cycles a sample, under which bands lie evenly
QUALITY = 4  # a band's centre over its width
DETUNING = 0.04  # of a centre is accepted to save a signed digit
BANK_BITS, RESONATOR_BITS = 14, 15  # quiet and loud recordings may differ a hundredfold
PEAKED_SEQUENCES, LOUD = 200, 0.9  # that set the bands' gains, and the share that never clips
OCTAVES, OCTAVE_STEPS = 11, 4  # of the logarithm: 66 dB in steps of 1.5
BAND_PARTS, BAND_RIDGE = 4, 0.01  # of a sequence, in the fit that chooses the bands
BANK_WORK = 60_000_000  # samples times bands, in that fit
COMPARED_SUMS, LEAST_COMPARED = 300, 200  # the pool, and the fewest sequences, that judge a bank
BANK_GAIN = 0.85  # factor on the squared error for which it is worth its area

"""A digital predistorter, trained through a model of the amplifier, beside a memory polynomial."""

import numpy as np
from scipy.signal import firwin, lfilter, welch

import crc_fpga

CHANNEL = 0.2  # of the sample rate
PEAK = 0.85  # of the amplifier's saturated output, at full power
rng = np.random.default_rng(0)


def amplifier(x):
    """A made-up one: a short echo, Rapp's compression with a phase shift, and a warming die."""
    v = lfilter([1, 0.08 - 0.05j, -0.02], 1, x)
    power = np.abs(v) ** 2
    heat = lfilter([0.2], [1, -0.8], power)
    return v / (1 + power**2) ** 0.25 * np.exp(0.35j * power / (1 + power)) * (1 - 0.04 * heat)


def signal(samples, back_off):
    """Noise that fills the channel, as OFDM does, with its peaks cut to 8 dB over its mean."""
    x, taps = rng.normal(size=(samples, 2)) @ [1, 1j], firwin(401, 0.9 * CHANNEL, window="blackman")
    for _ in range(12):
        x = np.convolve(x, taps, "same")
        peaks = np.abs(x) / (2.5 * x.std())
        x, clean = x / np.maximum(peaks, 1), x
    return clean * PEAK * 10 ** (-back_off / 20) / np.abs(clean).max()


def ideal_drive(wanted):
    """Iterative learning control: correct the drive by what the amplifier's output still lacks."""
    drive = wanted
    for _ in range(60):
        drive = drive + 0.8 * (wanted - amplifier(drive))
    return drive


def polynomial_terms(x):
    taps = np.column_stack([np.roll(x, delay) for delay in range(8)])
    return np.hstack([taps * np.abs(taps) ** power for power in range(7)])


def aclr(y):
    """The power in the worse neighbouring channel over that in the signal's own, in dB."""
    f, density = welch(y[200:], window="blackmanharris", nperseg=1024, return_onesided=False)
    below, own, above = (density[abs(f - at * CHANNEL) < CHANNEL / 2].sum() for at in (-1, 0, 1))
    return 10 * np.log10(max(below, above) / own)


# The power steps up and down, so that the predistorter learns every level.
x = np.concatenate([signal(1500, back_off) for back_off in (0, 10, 0, 20, 0, 5, 0, 0)])
drive = ideal_drive(x)
design = crc_fpga.compile(x, drive, luts=1200, effort=0.15, name="predistorter")
print(design.summary())
weights = np.linalg.lstsq(polynomial_terms(x), drive)[0]

for back_off in 0, 20:
    new = signal(20_000, back_off)
    drives = {
        "no predistorter": new,
        "the core": design.predict(new).view(complex).ravel(),
        "a memory polynomial of 56 terms in floating point": polynomial_terms(new) @ weights,
    }
    for name, each in drives.items():
        print(f"ACLR at {back_off} dB of back-off, with {name}: {aclr(amplifier(each)):.1f} dB")
design.save("build/predistorter")

"""Made-up series of many kinds, from which the shipped rules learn. No real series is read.

A series is a sum of parts on a hidden scale: noise, a level, a trend, spells, seasons and events.
Each part is present by chance, with a size drawn over orders of magnitude. The sum is then bent,
and observed as measurements, counts or sparse orders.
"""

from typing import NamedTuple

import numpy as np
from scipy.signal import lfilter


class Calendar(NamedTuple):
    """A kind of series by its steps, and how often it is drawn."""

    seasons: tuple[int, ...]
    steps_a_year: float
    points: tuple[int, int]
    horizon: int
    share: float


CALENDARS = (
    Calendar((), 1, (3, 30), 8, 4),
    Calendar((), 1, (14, 130), 10, 10),
    Calendar((), 100, (30, 1200), 40, 6),
    Calendar((4,), 4, (6, 40), 8, 2),
    Calendar((4,), 4, (24, 200), 12, 7),
    Calendar((12,), 12, (5, 50), 18, 4),
    Calendar((12,), 12, (36, 500), 24, 15),
    Calendar((52,), 52, (8, 110), 26, 4),
    Calendar((52,), 52, (54, 160), 26, 7),
    Calendar((52,), 52, (104, 900), 39, 6),
    Calendar((7,), 365, (10, 400), 35, 3),
    Calendar((7, 365), 365, (14, 400), 35, 5),
    Calendar((7, 365), 365, (300, 2600), 60, 8),
    Calendar((5,), 261, (30, 1300), 30, 4),
    Calendar((24,), 8766, (40, 1200), 48, 1),
    Calendar((24, 168), 8766, (48, 700), 72, 3),
    Calendar((24, 168), 8766, (600, 2200), 96, 7),
    Calendar((48, 336), 17532, (400, 3600), 144, 3),
    Calendar((10, 60), 3130, (60, 1200), 60, 0.7),
    Calendar((96, 672), 35064, (400, 4000), 400, 0.5),
    Calendar((2, 24), 24, (20, 300), 24, 0.3),
    Calendar((26,), 26, (20, 300), 26, 0.3),
    Calendar((12,), 12, (60, 400), 240, 0.3),
)


class Simulator:
    """Draws series of ``n`` points on one calendar. The last are the steps to forecast."""

    def __init__(self, rng, calendar, n):
        self.rng, self.calendar, self.n, self.times = rng, calendar, n, np.arange(n)
        self.year = calendar.steps_a_year
        self.within_day, self.now = self.year > 1000, n - calendar.horizon

    def series(self):
        kinds = {self.measured: 10, self.walk: 1.2, self.cycle: 0.8, self.sparse: 1.0}
        kinds[self.plain] = 2.0
        if self.year <= 12:
            kinds[self.economic] = {1: 40, 4: 20, 12: 8}[self.year]
        if self.year in (12, 52, 365):
            kinds[self.epidemic] = {12: 0.2, 52: 1.2, 365: 1.2}[self.year]
            kinds[self.sparse] = 3
            kinds[self.retail] = 10 if self.year == 52 else 1.5
        if self.year >= 52:
            kinds[self.attention] = 2.5 if self.year == 365 else 0.7
        if self.within_day:
            kinds[self.activity] = 25
        if self.year in (100, 261):
            kinds[self.walk] = 7
        if not self.calendar.seasons:
            kinds[self.cycle] = 2
        shares = np.array(list(kinds.values()))
        return list(kinds)[self.rng.choice(len(kinds), p=shares / shares.sum())]()

    # Draws

    def chance(self, share):
        return self.rng.random() < share

    def size(self, low, high):
        return low * (high / low) ** self.rng.random()

    def lasting(self, steps, shocks=None):
        """Return a first-order autoregression of variance 1 that remembers so many steps."""
        shocks = self.rng.normal(size=self.n) if shocks is None else shocks
        kept = np.exp(-1 / steps)
        start = kept * self.rng.normal(size=(1, *shocks.shape[1:]))
        return lfilter([np.sqrt(1 - kept**2)], [1, -kept], shocks, axis=0, zi=start)[0]

    def smooth(self, steps):
        return self.lasting(steps, self.lasting(steps * self.size(0.05, 1))) / np.sqrt(
            1 + steps / 3
        )

    def shocks(self):
        """Return independent draws, often with heavy tails, skew, and calm and wild times."""
        rng = self.rng
        draws = rng.standard_t(self.size(3, 40), self.n)
        if self.chance(0.25):
            skew = rng.uniform(-0.4, 0.6)
            draws = np.expm1(skew * np.clip(draws, -4, 4)) / skew - skew / 2
        if self.chance(0.65):
            draws *= np.exp(rng.uniform(0.1, 0.6) * self.lasting(self.size(4, 300)))
        return draws

    def lately(self, most):
        """Return a point of the past, more likely a late one. Such cases are rare, and matter."""
        return max(self.now - int(self.size(1, most + 1)), 0)

    def rare(self, rate):
        return self.rng.random(self.n) < rate

    # Parts, against noise of size 1

    def level(self):
        rng, slow = self.rng, 0.25 if self.within_day else 0.5 if self.year > 50 else 1
        level = np.zeros(self.n)
        if self.chance(0.75 if self.year > 12 else 0.9):
            level += slow * self.size(0.03, 1.5) * self.shocks().cumsum()
        if self.chance(0.2):
            jumps = self.rare(self.size(0.5, 6) / self.n) * rng.normal(size=self.n)
            level += self.size(1.5, 12) * jumps.cumsum()
        return level

    def trend(self, rise=0.0):
        """Return a path whose slope is about 1 in size, and may wander, turn or die away."""
        rng = self.rng
        slope = np.full(self.n, rng.normal(rise, 1 - 0.4 * rise))
        if self.chance(0.6):
            slope += self.size(0.2, 1.5) * self.lasting(self.size(2, max(self.n, 20)))
        if self.chance(0.35):
            slope += (self.rare(1.5 / self.n) * rng.normal(size=self.n)).cumsum()
        if self.chance(0.15):  # No slope is its usual one.
            slope += rng.normal(size=self.n).cumsum() * self.size(0.5, 2) / np.sqrt(self.n)
        if self.chance(0.3):
            slope *= 2 * np.exp(-self.times / self.n * self.size(0.5, 4))
        return slope.cumsum()

    def spells(self):
        spells = np.zeros(self.n)
        if self.chance(0.55):
            spells += self.size(0.4, 4) * self.lasting(self.size(0.7, 12), self.shocks())
        if self.chance(0.3):
            spells += self.size(0.5, 6) * self.lasting(self.size(8, 150))
        if self.chance(0.12):
            spells += self.size(1, 10) * self.smooth(self.size(5, 60))
        if self.chance(0.12):
            spells += self.size(0.5, 6) * self.waves(self.size(5, 100), self.size(0.3, 2))
        return spells

    def waves(self, period, cycles):
        """Return a cycle of variance 1 whose phase is lost in so many ``cycles``."""
        root = np.exp((2j * np.pi - 1 / cycles) / period)
        real, imaginary = self.rng.normal(size=(2, self.n))
        shocks = (real + 1j * imaginary) * np.sqrt(1 - abs(root) ** 2)
        shocks[0] = real[0] + 1j * imaginary[0]
        return lfilter([1], [1, -root], shocks).real

    def shapes(self, m, count, fall):
        """Return rows of ``m`` places with variance about 1; smoother as ``fall`` grows."""
        heights = np.r_[0, np.arange(1, m // 2 + 1) ** -float(fall)]
        real, imaginary = self.rng.normal(size=(2, count, len(heights))) * heights
        return np.fft.irfft(real + 1j * imaginary, m) * m / 2 / np.linalg.norm(heights)

    def profile(self, m):
        rng = self.rng
        if m == 7 and self.chance(0.6):
            week = rng.normal(0, self.size(0.1, 0.6), 7)
            week[5:] += rng.choice([-2, -2, 2]) * np.array([rng.uniform(0.2, 1.2), 1])
            return np.roll(week - week.mean(), rng.integers(7))
        shape = self.shapes(m, 1, rng.uniform(0.8, 3) if m > 12 else rng.uniform(0, 2))[0]
        if m >= 12 and self.chance(0.25):
            shape[rng.integers(m, size=rng.integers(1, 4))] += rng.normal(1.5, 2)
        return shape

    def season(self, m):
        """Return a pattern of size about 1, whose shape and strength may drift."""
        rng, cycles = self.rng, self.n // m + 2
        table = np.tile(self.profile(m), (cycles, 1))
        if self.chance(0.7):
            changes = self.shapes(m, cycles, rng.uniform(0.2, 2))
            table += self.size(0.08, 0.8) * self.lasting(self.size(1, 60), changes)
        if self.chance(0.06):
            table[rng.integers(cycles) :] += self.size(0.3, 1.5) * self.profile(m)
        pattern = table.ravel()
        # A year is a little more than 52 weeks.
        pace = 52 / 52.18 if m == 52 and self.chance(0.7) else 1
        pattern = np.interp(rng.integers(m) + pace * self.times, np.arange(len(pattern)), pattern)
        if self.chance(0.4):
            pattern *= np.exp(self.size(0.05, 0.4) * self.lasting(m * self.size(1, 30)))
        return pattern

    def seasons(self, share=0.7):
        total = np.zeros(self.n)
        for m in self.calendar.seasons:
            if self.chance(share * (0.5 if m > 100 else 1)):
                total += self.size(0.3, 10 if m < 100 else 4) * self.season(m)
        return total

    def upsets(self):
        """Return spikes, bursts that fade, and slumps that end."""
        rng, upsets = self.rng, np.zeros(self.n)
        if self.chance(0.25):
            sizes = rng.normal(rng.choice([-1, 0, 1, 1]), 0.6, self.n) * self.size(3, 15)
            spikes = self.rare(self.size(0.003, 0.06)) * sizes
            upsets += lfilter([1], [1, -rng.uniform(0, 0.85) * self.chance(0.45)], spikes)
        if self.chance(0.1):
            for start in rng.integers(self.n, size=rng.integers(1, 4)):
                upsets[start : start + int(self.size(2, 30))] += rng.normal(-3, 7)
        return upsets

    def noise(self):
        noise = self.shocks()
        if self.calendar.seasons and self.chance(0.3):
            m = self.calendar.seasons[0]
            noise *= np.resize(np.exp(self.size(0.15, 0.6) * self.shapes(m, 1, 1.5)[0]), self.n)
        return noise

    # Observation

    def bent(self, hidden, signed=0.1):
        """Return values near 1 from hidden ones, as their exponential, square or plain selves."""
        hidden = hidden - np.median(hidden)
        hidden *= min(1, 7 / (np.ptp(hidden) + 1e-9))
        if self.chance(signed):
            return self.rng.choice([-1, 1]) * hidden + self.rng.normal() * hidden.std()
        if self.chance(0.06):  # A share, or a load with a ceiling.
            return 2 / (1 + np.exp(-2 * hidden - self.rng.normal(0.5)))
        if self.chance(0.6):
            return np.exp(hidden)
        lift = 1 if self.chance(0.15) else max(1, -hidden.min() * self.size(1.03, 2))
        return np.maximum(1 + hidden / lift, 0) ** self.rng.choice([1, 1, 2])

    def observed(self, values, counts=0.25):
        rng = self.rng
        if values.min() >= 0 and self.chance(counts):
            rates = values * self.size(0.7, 2000)
            values = rng.poisson(np.minimum(rates, 1e12)).astype(float)
        elif self.chance(0.35):
            values = np.rint(values * self.size(20, 1e5))
        if values.min() >= 0:
            m = self.calendar.seasons[0] if self.calendar.seasons else 0
            if m and self.chance(0.05):  # Closing days, which may be new.
                closed = (self.times + rng.integers(m)) % m < rng.integers(1, m // 2 + 1)
                since = max(self.now - m * self.size(1, 12), 0) * self.chance(0.5)
                values[closed & (self.times >= since)] = 0
            if self.chance(0.04):
                for start in rng.integers(self.n, size=rng.integers(1, 5)):
                    values[start : start + int(self.size(1, 25))] = 0
            if self.chance(0.02):
                values[: rng.integers(self.n // 2 + 1)] = 0
        if self.chance(0.03):  # A slip of the keyboard.
            values[rng.integers(self.now)] *= rng.choice([0, 10, 100, 1000])
        if self.chance(0.025):
            values[self.lately(3)] *= rng.choice([0, 0, 2, 3, 4, 10, 30])
        return values

    # Kinds

    def measured(self):
        hidden = self.noise() * (self.size(0.02, 1) if self.chance(0.25) else 1)
        if not self.chance(
            0.2 if self.year > 12 else 0.08
        ):  # Some series are as steady as a textbook's.
            hidden += self.level() + self.spells() + self.upsets()
        hidden += self.seasons() * (3 if self.chance(0.15) else 1)
        if self.chance(0.55 if self.year <= 12 else 0.25):
            hidden += (
                self.trend(0.6 * (self.year <= 12))
                * self.size(0.5, 25)
                / min(self.n, 100 * self.year**0.4)
            )
        return self.observed(self.bent(hidden * self.size(0.01, 0.35)))

    def plain(self):
        """A line, a fixed season and independent noise, which is next to none or very skewed."""
        rng, values = self.rng, np.ones(self.n)
        if self.chance(0.45):
            values += np.linspace(*rng.permutation([0, self.size(0.1, 10)]), self.n)
        for m in self.calendar.seasons[: rng.integers(2)]:
            values *= np.exp(self.size(0.03, 0.5) * np.resize(self.profile(m), self.n))
        if self.chance(0.45):
            shape = self.size(0.8, 10)
            skewed = rng.gamma(shape, 1, self.n), rng.lognormal(0, shape**-0.5, self.n)
            return self.observed(values * skewed[rng.integers(2)], 0.1)
        return self.observed(values + rng.normal(0, self.size(1e-4, 0.15), self.n), 0.15)

    def economic(self):
        """Growth with booms and recessions, as of output, prices, sales or people."""
        rng, step = self.rng, 1 / self.year
        pace = self.size(0.02, 0.15)
        wander = pace * self.size(0.15, 2.5) * np.sqrt(step)
        growth = self.lasting(self.size(0.15, 1.5), self.shocks())
        growth += self.chance(0.6) * self.size(0.2, 1) * step**0.3 * self.lasting(self.size(2, 12))
        hidden = wander * growth.cumsum() + pace * step * self.trend(0.8)
        if self.chance(0.4):
            falls = self.rare(step / 12) * rng.normal(2, 3, self.n) * wander * self.year**0.3
            hidden -= lfilter([1], [1, -np.exp(-step / self.size(1, 50))], falls)
        noise = wander * self.size(0.1, 1.2 * self.year**0.5)
        wobble = self.chance(0.65) * self.noise() + self.seasons(0.7)
        wobble += self.chance(0.3) * (self.upsets() + self.spells() / 2)
        # Few things grow by the same share for long: most add about the same amount.
        power = rng.uniform(0.2, 1.4) * self.chance(0.8) + 1e-3
        hidden -= np.quantile(hidden, 0.2)
        logs = np.where(hidden > 0, np.log1p(power * np.abs(hidden)) / power, hidden)
        logs += noise * wobble * np.exp(-rng.uniform(0, 0.4) * np.clip(logs, -2, 2))
        values = np.exp(logs * min(1, 9 / np.ptp(logs)))
        return self.observed(values - self.chance(0.04) * values.mean(), 0.05)

    def attention(self):
        """Visits or mentions: news brings a burst, which fades fast at first and then slowly."""
        rng, noise = self.rng, self.size(0.04, 0.35)
        hidden = 0.6 * self.noise() + 0.5 * (self.level() + self.spells() + self.seasons(0.8))
        news = self.rare(self.size(0.005, 0.1) * np.exp(self.size(0.1, 1.5) * self.lasting(30)))
        news = news * rng.lognormal(rng.uniform(-1.5, 0.5), rng.uniform(0.5, 1.3), self.n)
        fading = np.r_[rng.uniform(0, 0.5), np.arange(1, 40) ** -rng.uniform(0.8, 2.5)]
        usual = np.exp(np.clip(noise * (hidden - hidden.mean()), -4, 4))
        return self.observed(usual * (1 + lfilter(fading, [1], news)), 0.5)

    def walk(self):
        """A price, or a rate that stays put for a while."""
        changes = self.shocks() * np.exp(0.35 * self.lasting(self.size(10, 200)))
        changes += self.rng.normal(0.02, 0.03)
        if self.chance(0.1):
            changes *= self.rare(self.size(0.03, 0.5))
        if self.chance(0.15):
            changes = self.lasting(self.size(0.3, 3), changes)
        kept = 1 - self.chance(0.2) * self.size(0.003, 0.1)
        hidden = lfilter([1], [1, -kept], changes) * self.size(0.003, 0.06)
        return self.observed(self.bent(hidden, 0.05), 0)

    def cycle(self):
        """A cycle that no calendar names."""
        rng, period = self.rng, self.size(3, min(max(self.n / 4, 5), 200))
        if self.chance(0.15):
            hidden = np.resize(self.profile(round(period)), self.n)
        elif self.chance(0.5):
            hidden = self.waves(period, self.size(0.7, 20))
        else:
            pace = 1 + self.size(0.02, 0.25) * self.lasting(period * self.size(0.2, 2))
            angles = 2 * np.pi * (pace.cumsum() / period + rng.random())
            hidden = np.sin(angles + rng.uniform(0, 0.7) * np.sin(angles + rng.uniform(0, 6.3)))
            hidden *= 1.4 * np.exp(self.size(0.05, 0.4) * self.lasting(2 * period))
        rest = self.noise() + 0.5 * (self.level() + self.spells() + self.seasons(0.2))
        hidden += self.size(0.03, 0.5) * rest
        return self.observed(self.bent(hidden * self.size(0.1, 1.4), 0.2))

    def epidemic(self):
        """Waves that come about once a year, early or late, high or low."""
        rng, year = self.rng, self.year
        apart = year if self.chance(0.75) else year * self.size(0.3, 2)
        peaks = np.arange(-rng.random() * apart, self.n + apart, apart)
        peaks += rng.normal(0, apart * self.size(0.02, 0.12), len(peaks))
        widths = apart * self.size(0.03, 0.12) * rng.lognormal(0, 0.25, len(peaks))
        heights = self.size(1, 30) * rng.lognormal(0, self.size(0.2, 0.8), len(peaks))
        away = np.clip((self.times[:, None] - peaks) / widths, -30, 30)
        values = 1 + (heights / np.cosh(away * np.where(away > 0, rng.uniform(0.5, 1), 1))).sum(1)
        rest = self.noise() + self.level() + self.spells() + self.seasons(0.6)
        rest *= min(self.size(0.02, 0.15), 3 / np.ptp(rest))
        return self.observed(values * np.exp(rest - rest.mean()) / 3, 0.5)

    def retail(self):
        """Sales with feasts that return each year, and promotions that do not."""
        rng, year, noise = self.rng, int(self.year), self.size(0.005, 0.3)
        unrest = 0.5 * self.chance(0.8) * (self.level() + self.spells() + self.seasons(0.5))
        hidden = noise * (self.noise() + unrest)
        if self.chance(0.8):
            feasts = np.zeros(year)
            for place in rng.integers(year, size=rng.integers(1, 6)):
                before = np.arange(int(self.size(1, max(year / 7, 2.5))))
                ramp = np.exp(-2 * before / len(before)) * rng.lognormal(0, 0.3, len(before))
                feasts[place - before] += rng.normal(0.6, 0.45) * ramp
            strength = rng.lognormal(0, self.size(0.03, 0.25), self.n // year + 1).repeat(year)
            slip = self.times * 0.0034 * (year == 52 and self.chance(0.35))
            feasts = np.interp(self.times - slip, np.arange(year), feasts, period=year)
            hidden += self.size(0.3, 2) * feasts * strength[: self.n]
        if self.chance(0.35):
            lifts = self.rare(self.size(0.03, 0.3)) * rng.gamma(
                3, noise * self.size(0.5, 2.5), self.n
            )
            hidden += lfilter([1, rng.uniform(-0.2, 0.7)], [1], lifts)
        if self.chance(0.15):  # A launch.
            hidden += rng.normal(-0.5, 1) * np.exp(-self.times / self.size(2, 30))
        return self.observed(np.exp(np.clip(hidden - np.median(hidden), -5, 4)), 0.4)

    def sparse(self):
        """Orders that come now and then, in ones or in lumps, for goods that may go out of use."""
        rng = self.rng
        hidden = self.size(0.03, 0.3) * (self.level() + self.spells() + self.seasons(0.35))
        hidden *= self.chance(0.7)
        if self.chance(0.3):
            hidden -= self.trend() * self.size(0.3, 3) / self.n
        hidden = np.clip(hidden - hidden.mean(), -4, 1.5)
        rates = self.size(0.02, 4) * np.exp(hidden)
        if self.chance(0.12):
            rates[rng.integers(self.n) :] *= rng.choice([0, 0.1])
        if self.chance(0.1):
            rates[: rng.integers(self.n // 2 + 1)] = 0
        if self.chance(0.5):
            shape = self.size(0.4, 10)
            rates *= rng.gamma(shape, 1 / shape, self.n)
        values = rng.poisson(rates).astype(float)
        if self.chance(0.45):
            values *= self.size(1, 50) * rng.lognormal(0, self.size(0.05, 1), self.n)
            values = np.ceil(values) if self.chance(0.7) else values
        elif self.chance(0.15):
            values = np.minimum(values, rng.integers(1, 4)) * rng.choice([1, 1, 2, 5, 12])
        for place in (self.now - 1, self.lately(30), rng.integers(self.now)):
            if self.chance(0.12):  # A large order, once.
                values[place] += np.ceil(max(values.max(), 1) * self.size(0.7, 20))
        return values

    def activity(self):
        """Traffic, load or calls within the day: weekdays, weekends, holidays and weather."""
        rng, m = self.rng, self.calendar.seasons[0]
        week = self.calendar.seasons[-1] // m if len(self.calendar.seasons) > 1 else 7
        days, fall = self.n // m + 2, rng.uniform(1, 2.5)
        usual, other = self.shapes(m, 2, fall)
        free = np.zeros(week)
        free[-2:] = self.chance(0.75) * np.array([rng.uniform(0.5, 1), 1])
        free = np.resize(np.roll(free, rng.integers(week)), days)
        free[rng.random(days) < 0.03 * self.chance(0.6)] = free.max()
        weekend = self.size(0.1, 1) * (other - usual * rng.random() + rng.normal(-0.5, 0.7))
        table = usual + free[:, None] * weekend
        if self.chance(0.7):
            own = self.shapes(m, week, fall - 0.5) + rng.normal(size=(week, 1))
            table += self.size(0.03, 0.35) * free.max() * own[np.arange(days) % week]
        unrest = self.size(0.015, 0.5)
        for memory in (self.size(0.3, 3), self.size(3, 60)):
            changes = self.shapes(m, days, rng.uniform(0.5, 2))
            table += unrest * self.size(0.1, 1.1) * self.lasting(memory, changes)
        start = rng.integers(m)
        pattern = table.ravel()[start : start + self.n]
        pattern *= np.exp(unrest * self.size(0.2, 1.5) * self.lasting(m * self.size(0.5, 10)))
        weather = self.lasting(m * self.size(0.05, 2), self.shocks())
        if self.chance(0.5):
            weather = lfilter([0.4], [1, -0.6], weather)
        if self.chance(0.5):
            weather *= np.exp(rng.normal(0, 0.4) * np.resize(np.roll(usual, -start), self.n))
        rest = self.size(0.3, 2) * weather + self.size(0.03, 1) * (self.noise() + self.upsets())
        rest += self.size(0.1, 2) * self.lasting(m * self.size(3, 60))
        if self.chance(0.2):
            rest += self.trend() * self.size(0.02, 1) / m
        hidden = pattern + unrest * rest
        if self.chance(0.55):  # Storms and fairs.
            lean, strength = rng.normal(0, 0.7), self.size(0.15, 1.2)
            for start in rng.integers(self.n, size=rng.poisson(days * self.size(0.02, 0.25))):
                span = hidden[start : start + int(m * self.size(0.15, 2.5)) + 2]
                span += strength * rng.normal(lean) * np.sqrt(np.hanning(len(span)).clip(0))
        return self.observed(self.bent(hidden * self.size(0.08, 1.4)), 0.35)


def with_gaps(rng, values):
    """Return a history that now and then lacks some values, though never its first."""
    values, n = values.copy(), len(values)
    if rng.random() < 0.05:
        values[1:][rng.random(n - 1) < rng.uniform(0.01, 0.3)] = np.nan
    if rng.random() < 0.04 and n > 12:
        start = rng.integers(2, n)
        values[start : start + rng.integers(1, n // 4)] = np.nan
    return values

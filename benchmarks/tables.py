"""read_table compared with pandas.read_csv, in CPU time and peak memory, up to the size limit."""

import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd

from lecturelib._utils.sheets import MAX_FILE_BYTES

from .timing import format_duration, print_header, print_row

BLOCK_ROW_COUNT = 20_000  # Each file repeats a block of this many rows.

# Each measurement runs in a new process, which isolates its peak memory.
MEASUREMENT_SCRIPT = """
import sys, threading, time, warnings, pandas as pd, psutil
import lecturelib as ll, lecturelib.datasets.reading.loader
warnings.simplefilter("ignore")
path, process, done = sys.argv[1], psutil.Process(), threading.Event()
before = peak = process.memory_info().rss
def track_peak_memory():
    global peak
    while not done.wait(0.005):
        peak = max(peak, process.memory_info().rss)
threading.Thread(target=track_peak_memory, daemon=True).start()
start = time.process_time()
result = {call}
print(time.process_time() - start, max(peak, process.memory_info().rss) - before)
"""


def make_numbers(rng: np.random.Generator) -> pd.DataFrame:
    return pd.DataFrame(rng.normal(size=(BLOCK_ROW_COUNT, 20)).round(4)).add_prefix("x")


def make_categories(rng: np.random.Generator) -> pd.DataFrame:
    categories = {
        f"w{j}": rng.choice(["north", "south", "east"], BLOCK_ROW_COUNT) for j in range(4)
    }
    return make_numbers(rng).iloc[:, :12].assign(**categories)


def make_missing_values(rng: np.random.Generator) -> pd.DataFrame:
    return make_numbers(rng).mask(rng.random((BLOCK_ROW_COUNT, 20)) < 0.005)


def make_prices(rng: np.random.Generator) -> pd.DataFrame:
    return make_numbers(rng).assign(
        price=[f"${x:,.2f}" for x in rng.uniform(0, 1e5, BLOCK_ROW_COUNT)]
    )


# Each value is (frame generator, pandas CSV options, extra arguments of read_table).
CASES: dict[str, tuple[Callable[[np.random.Generator], pd.DataFrame], dict[str, str], str]] = {
    "numbers": (make_numbers, {}, ""),
    "semicolons and decimal commas": (make_numbers, {"sep": ";", "decimal": ","}, ""),
    "numbers and categories": (make_categories, {}, ""),
    "a tenth of rows incomplete": (make_missing_values, {}, "drop_incomplete=True"),
    "a column such as $1,234.50": (make_prices, {}, ""),
}


def measure_call(call: str, path: Path, repeats: int) -> tuple[float, float]:
    """Return the minimum CPU time and peak memory over `repeats` runs."""
    command = [sys.executable, "-c", MEASUREMENT_SCRIPT.format(call=call), str(path)]
    runs = [subprocess.check_output(command).split() for _ in range(repeats)]
    seconds, peak = np.array(runs, dtype=float).min(axis=0)
    return seconds, peak


def run(rng: np.random.Generator) -> None:
    print_header(
        "file", "MB", "read_table, with X", "pandas", "time", "peak MB", "pandas", "memory"
    )
    with tempfile.TemporaryDirectory() as directory:
        path = Path(directory) / "table.csv"
        for size, repeats in [(30 * 2**20, 3), (MAX_FILE_BYTES, 1)]:
            for name, (make_frame, csv_options, options) in CASES.items():
                content = make_frame(rng).to_csv(index=False, **csv_options).encode()
                names, block = content.split(b"\n", 1)
                path.write_bytes(names + b"\n" + block * ((size - len(names) - 1) // len(block)))
                call = f"ll.datasets.read_table(path, 'x0', {options}).X"
                lecturelib_time, lecturelib_peak = measure_call(call, path, repeats)
                pandas_time, pandas_peak = measure_call(
                    f"pd.read_csv(path, **{csv_options})", path, repeats
                )
                print_row(
                    name,
                    path.stat().st_size >> 20,
                    *(
                        format_duration(lecturelib_time),
                        format_duration(pandas_time),
                        f"{lecturelib_time / pandas_time:.1f}x",
                    ),
                    *(f"{lecturelib_peak / 2**20:.0f}", f"{pandas_peak / 2**20:.0f}"),
                    f"{lecturelib_peak / pandas_peak:.1f}x",
                )

"""Compare the shipped models with their peers on the test parts, and print Markdown tables.

The peers' packages belong in an environment of their own:

    python -m venv benchmarks/.work/accuracy
    benchmarks/.work/accuracy/bin/pip install -e . -r benchmarks/requirements/accuracy.txt
    benchmarks/.work/accuracy/bin/python -m benchmarks.accuracy DATA_FOLDER

For --distilbert, install benchmarks/requirements/distilbert.txt too.
"""

from threadpoolctl import threadpool_limits

from benchmarks import common
from benchmarks.accuracy import reviews, shots


def main() -> None:
    parser = common.parser("Compare the shipped models with their peers on the test parts.")
    parser.add_argument("--only", choices=["shots", "reviews"])
    parser.add_argument("--distilbert", action="store_true", help="add DistilBERT, on a sample")
    arguments = parser.parse_args()
    # With one thread, every peer gives the same answer each time.
    with threadpool_limits(1):
        if arguments.only != "reviews":
            shots.compare(arguments.data)
        if arguments.only != "shots":
            reviews.compare(arguments.data, with_distilbert=arguments.distilbert)


if __name__ == "__main__":
    main()

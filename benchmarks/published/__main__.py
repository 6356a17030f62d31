from threadpoolctl import threadpool_limits

from benchmarks import common
from benchmarks.published import critics, newsgroups, polarity, textbook, uci_shots

_PARTS = {
    "textbook": textbook.show,
    "uci": uci_shots.show,
    "newsgroups": newsgroups.show,
    "critics": critics.show,
    "polarity": polarity.show,
}


def main() -> None:
    parser = common.parser("Print published figures beside measured ones, as Markdown tables.")
    parser.add_argument("--only", choices=_PARTS)
    arguments = parser.parse_args()
    with threadpool_limits(1):
        for name in [arguments.only] if arguments.only else _PARTS:
            _PARTS[name](arguments.data)


if __name__ == "__main__":
    main()

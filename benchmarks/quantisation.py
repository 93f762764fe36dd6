"""What does int8 cost?"""

from pathlib import Path
from tempfile import TemporaryDirectory

from safetensors.torch import load_model

from benchmarks.tables import print_table
from benchmarks.workloads import parser_with_corpora
from rewriter import Rewriter
from rewriter.corpora import canard, rewrite
from rewriter.evaluation.report import evaluate
from rewriter.model_folder import BUNDLED, read_manifest, write_manifest
from rewriter.training.export import read_model, write_model


def main(corpora: Path, weights: Path) -> None:
    model = read_model(BUNDLED)
    load_model(model.network, weights)
    sets = {
        "REWRITE test": rewrite.read(corpora, "test"),
        "CANARD test, every tenth": canard.read(corpora, "test")[::10],
    }
    with TemporaryDirectory() as folder:
        write_manifest(Path(folder), read_manifest(BUNDLED) | write_model(model, Path(folder), quantise=False))
        both = [Rewriter.load(folder), Rewriter.load()]
        rows = [[name, *(evaluate(each, pairs).model["exact_match"] for each in both)] for name, pairs in sets.items()]
    print_table(["Exact match", "float32", "int8"], rows)


if __name__ == "__main__":
    parser = parser_with_corpora(__doc__)
    parser.add_argument("weights", type=Path, help="best.safetensors from the recipe's run that made the bundled model")
    main(**vars(parser.parse_args()))

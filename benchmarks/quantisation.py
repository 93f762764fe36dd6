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
    with TemporaryDirectory() as name:
        write_manifest(Path(name), read_manifest(BUNDLED) | write_model(model, Path(name), quantise=False))
        rewriters = [Rewriter.load(name), Rewriter.load()]
    sets = {
        "REWRITE test": rewrite.read(corpora, "test"),
        "CANARD test, every third": canard.read(corpora, "test")[::3],
    }
    rows = [[name, *(evaluate(each, pairs).model["exact_match"] for each in rewriters)] for name, pairs in sets.items()]
    print_table(["Exact match", "float32", "int8"], rows)


if __name__ == "__main__":
    parser = parser_with_corpora(__doc__)
    parser.add_argument("weights", type=Path, help="best.safetensors from the recipe's run that made the bundled model")
    main(**vars(parser.parse_args()))

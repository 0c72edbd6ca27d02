"""Build the domain catalogue of both default models, and the page that lists its families."""

from training.catalogue.building import build_catalogue
from training.catalogue.embedding import add_catalogue
from training.catalogue.page import write_page
from training.command import HELD_OUT_MODEL, MODELS, parse_options


def main() -> None:
    options = parse_options(__doc__, ["held_out", "default"])
    for name, model in (("held_out", HELD_OUT_MODEL), ("default", MODELS / "default.onnx")):
        if name in options.only:
            catalogue = build_catalogue(
                options.data, options.work, held_out=name == "held_out", threads=options.threads
            )
            add_catalogue(model, catalogue)
            if name == "default":
                write_page(catalogue)


if __name__ == "__main__":
    main()

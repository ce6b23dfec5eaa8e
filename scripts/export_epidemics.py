"""Writes the public series of the problems cholera and measles, from the package pypomp.

usage: python3 scripts/export_epidemics.py FOLDER

The series are those of King et al. (2008) and He et al. (2010), as pypomp's authors distribute
them under the MIT licence. pypomp smooths London's covariates, and marks one week as missing.
"""

import argparse
from pathlib import Path

import pypomp
from pypomp.models.measles import model_001


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    folder.mkdir(parents=True, exist_ok=True)
    theta = pypomp.PompParameters(dict.fromkeys(model_001.param_names, 0.5))
    london = pypomp.models.UKMeasles.pomp("London", theta, model="001", clean=True)
    for name, model in (("dhaka", pypomp.models.dhaka()), ("london", london)):
        model.ys.to_csv(folder / f"{name}.csv", index_label="time")
        covariates = model.covars.drop(columns=model.covars.filter(like="1950").columns)
        covariates.to_csv(folder / f"{name}_covariates.csv", index_label="time")


if __name__ == "__main__":
    main()

"""`submit` among several clusters, whose commands are stood in for."""

import pytest
from program import echo_spec

SBATCH = """#!/bin/sh
[ -z "$SBATCH_WAIT" ] || exit 1
cluster=$SBATCH_CLUSTERS$SLURM_CLUSTERS
for word; do case $word in --cluster*=*) cluster=${word#*=};; -M*) cluster=${word#-M};; esac; done
echo "$cluster" >submitted
echo "7${cluster:+;$cluster}"
"""
SQUEUE = """#!/bin/sh
cluster=$SLURM_CLUSTERS
for word; do case $word in --clusters=*) cluster=${word#*=};; esac; done
[ -z "$cluster" ] || echo "CLUSTER: $cluster"
[ "$cluster" != "$(cat submitted)" ] || printf '7 1 RUNNING\\n7 2 PENDING\\n'
"""
SCONTROL = "#!/bin/sh\necho 'MaxArraySize            = 1001'"
SUBMIT = ("submit", "spec.yaml", "--no-wait", "--shards")


@pytest.fixture(autouse=True)
def slurm(twinbench):
    for name, text in {"sbatch": SBATCH, "squeue": SQUEUE, "scontrol": SCONTROL}.items():
        twinbench.write(f"bin/{name}", text)
        (twinbench.folder / "bin" / name).chmod(0o755)
    twinbench.environment["PATH"] = f"{twinbench.folder}/bin:{twinbench.environment['PATH']}"
    twinbench.write("spec.yaml", echo_spec())


@pytest.mark.parametrize(
    ("options", "variables"),
    [
        (["--cluster=far"], {}),
        (["-Mfar"], {}),
        ([], {"SBATCH_CLUSTERS": "far"}),
        ([], {"SLURM_CLUSTERS": "far"}),
        ([], {"SBATCH_WAIT": "1"}),
    ],
)
def test_a_job_is_followed_on_the_cluster_that_took_it(twinbench, options, variables):
    usual = twinbench.environment
    twinbench.environment = usual | variables
    twinbench(*SUBMIT, "2", "--", *options)
    twinbench.environment = usual | {"SLURM_CLUSTERS": "another"}
    state = twinbench.json("submit", "spec.yaml", "--status")
    assert (state["running"], state["pending"]) == ([1], [2])


@pytest.mark.parametrize("option", ["--quiet", "--qui", "-Q", "-vQ", "--arr=1-3", "-HW", "--test"])
def test_an_option_that_would_lose_the_job_is_refused_in_any_spelling(twinbench, option):
    assert "cannot be given" in twinbench(*SUBMIT, "2", "--", option, code=2)
    assert not (twinbench.folder / "submitted").exists()


def test_options_that_only_look_like_those_are_passed_on(twinbench):
    twinbench(*SUBMIT, "2", "--", "--wait-all-nodes=1", "-JQWa", "--qos=a", "-A", "Quota")
    assert (twinbench.folder / "submitted").exists()


def test_more_shards_than_an_array_holds_are_refused_at_once(twinbench):
    assert "MaxArraySize of 1001 allows at most 1000" in twinbench(*SUBMIT, "1001", code=2)
    assert not (twinbench.folder / "results").exists()

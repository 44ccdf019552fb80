"""Describe the machine that a run is on, and the batch job that it is part of."""

import contextlib
import os
import platform
import re
from collections import Counter
from pathlib import Path

from reproledger.limits import KIB, MIB

# A job's name, account and nodes can identify a person or a site, so only these are logged.
_LOGGED_SETTINGS = (
    "SLURM_JOB_ID", "SLURM_ARRAY_TASK_ID", "SLURM_CPUS_PER_TASK", "SLURM_MEM_PER_NODE", "LSB_JOBID", "LSB_JOBINDEX",
    "PBS_ARRAY_INDEX", "SGE_TASK_ID", "CUDA_VISIBLE_DEVICES", "CUDA_DEVICE_ORDER", "CUBLAS_WORKSPACE_CONFIG",
    "ROCR_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES", "GPU_DEVICE_ORDINAL", "OMP_NUM_THREADS",
)  # fmt: skip


def _gpus() -> Counter[str]:
    models = Counter[str]()
    for file in Path("/proc/driver/nvidia/gpus").glob("*/information"):
        models.update(re.findall(r"^Model:\s*(.+)", file.read_text(), re.MULTILINE))
    return models


def describe_platform() -> dict[str, str]:
    """Gather what the system says of itself and its hardware."""
    facts = {"system": platform.system(), "machine": platform.machine(), "cores": str(os.cpu_count())}
    with contextlib.suppress(OSError, KeyError):
        facts["distribution"] = platform.freedesktop_os_release()["PRETTY_NAME"]
    with contextlib.suppress(OSError, ValueError, AttributeError):
        facts["memory"] = f"{os.sysconf('SC_PHYS_PAGES') * os.sysconf('SC_PAGE_SIZE') / (KIB * MIB):.1f} GiB"
    with contextlib.suppress(OSError):
        if model := re.search(r"model name\s*: (.+)", Path("/proc/cpuinfo").read_text()):
            facts["processor"] = model[1]
    with contextlib.suppress(OSError):
        if gpus := _gpus():
            facts["gpus"] = ", ".join(f"{count} × {name}" for name, count in sorted(gpus.items()))
    return facts


def job_settings() -> dict[str, str]:
    """Give the variables that name the batch job and choose its processors and GPUs."""
    return {name: os.environ[name] for name in _LOGGED_SETTINGS if name in os.environ}

import os

# Tests run side by side, so one thread each is quickest. Kernels inherit it.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("OMP_NUM_THREADS", "1")
# The tests hand in only their own code, so they also run where it cannot be confined.
os.environ["PCA_COURSE_SIMULATED_WORK"] = "1"

import matplotlib  # noqa: E402

matplotlib.use("Agg")

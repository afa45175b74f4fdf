import os

# The tests already run in parallel, and idle BLAS threads would spin against them.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

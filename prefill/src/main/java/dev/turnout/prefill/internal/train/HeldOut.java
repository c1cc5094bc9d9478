package dev.turnout.prefill.internal.train;

import java.util.List;

/** For each task, every model's chance as predicted by a router, and by TF-IDF, that never saw its prompt. */
record HeldOut(List<double[]> router, List<double[]> tfIdf) {}

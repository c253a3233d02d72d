"""Known mistakes in the exercise on structures, each as the wrong answer that makes it."""

from collections import Counter
from itertools import combinations_with_replacement, permutations
from typing import Any

import numpy as np

from svmkit.grading import mistake

from . import reference as ref


def _divide(K: Any, divisor: Any) -> Any:
    return K / np.where(divisor > 0, divisor, 1)


@mistake("spectrum_gram", "structures-spectrum")
def last_kmer_lost(X: Any, Z: Any, k: int) -> Any:
    """The last k-mer of each string is left out.

    A string of length L has L − k + 1 of them, so the loop needs range(len(x) - k + 1).
    """
    return ref.spectrum(X, Z, k, lambda x, k: ref.kmers(x, k)[:-1])


@mistake("spectrum_gram", "structures-spectrum")
def short_tails(X: Any, Z: Any, k: int) -> Any:
    """Pieces shorter than k are counted.

    A slice that goes past the end of a string raises no error; it comes back short. Stop at
    position len(x) - k.
    """
    return ref.spectrum(X, Z, k, lambda x, k: [x[i : i + k] for i in range(len(x))])


@mistake("spectrum_gram", "structures-spectrum")
def presence_only(X: Any, Z: Any, k: int) -> Any:
    """Each shared k-mer is counted once, however often it occurs.

    The kernel multiplies the two counts. A set forgets them; a Counter does not.
    """
    return ref.spectrum(X, Z, k, lambda x, k: set(ref.kmers(x, k)))


@mistake("spectrum_gram", "structures-spectrum")
def no_overlaps(X: Any, Z: Any, k: int) -> Any:
    """Overlapping occurrences are missed.

    str.count finds AA twice in AAAA, but it occurs three times. Take a slice at every position.
    """
    return ref.spectrum(X, Z, k, lambda x, k: {s: x.count(s) for s in ref.kmers(x, k)})


@mistake("spectrum_gram", "structures-spectrum")
def blocks(X: Any, Z: Any, k: int) -> Any:
    """The string is cut into blocks of k.

    A k-mer starts at every position, so the window moves by one symbol and not by k.
    """
    return ref.spectrum(X, Z, k, lambda x, k: ref.kmers(x, k)[::k])


@mistake("spectrum_gram", "structures-parts")
def smaller_count(X: Any, Z: Any, k: int) -> Any:
    """The smaller of the two counts is taken, and not their product.

    That is what & does to two Counters. The kernel pairs every occurrence in x with every one in z,
    so 2 and 3 give 6.
    """
    A, B = ([Counter(ref.kmers(x, k)) for x in S] for S in (X, Z))
    return np.array([[(a & b).total() for b in B] for a in A])


@mistake("spectrum_gram", "structures-spectrum", added=True)
def no_overlaps_in_z(X: Any, Z: Any, k: int) -> Any:
    """Overlapping occurrences are missed in the strings of Z.

    str.count finds AA twice in AAAA, but it occurs three times. Take a slice at every position,
    in both strings.
    """
    return np.array([[sum(map(z.count, ref.kmers(x, k))) for z in Z] for x in X])


@mistake("normalise", "structures-normalising")
def no_root(K: Any, dx: Any, dz: Any) -> Any:
    """The square root is missing.

    K(x, x) is the squared length of φ(x), and a cosine divides by the lengths.
    """
    return _divide(K, np.outer(dx, dz))


@mistake("normalise", "structures-normalising")
def rows_only(K: Any, dx: Any, dz: Any) -> Any:
    """Only the rows are scaled.

    Both feature vectors must have length one, so divide column j by √K(zⱼ, zⱼ) as well.
    """
    return _divide(K, np.sqrt(dx)[:, None])


@mistake("normalise", "structures-normalising")
def arithmetic_mean(K: Any, dx: Any, dz: Any) -> Any:
    """The divisor is the average of K(x, x) and K(z, z).

    It should be the root of their product. Only then does the length of each vector cancel.
    """
    return _divide(K, np.add.outer(dx, dz) / 2)


@mistake("normalise", "structures-normalising")
def zero_by_zero(K: Any, dx: Any, dz: Any) -> Any:
    """An input with no features gives 0/0.

    Where K(x, x) = 0 the result should be 0. Replace those lengths by 1 before dividing.
    """
    return K / np.where(np.outer(dx, dz) > 0, np.sqrt(np.outer(dx, dz)), np.nan)


@mistake("normalise", "structures-normalising")
def short_vectors(K: Any, dx: Any, dz: Any) -> Any:
    """Divisors below 1 are raised to 1.

    A feature vector can be shorter than 1 without being zero. Replace only the divisors that are 0.
    """
    return K / np.maximum(np.sqrt(np.outer(dx, dz)), 1)


@mistake("subsequence_kernel", "structures-subsequence")
def span_short(x: str, z: str, k: int, lam: float) -> Any:
    """Every span is one too short.

    A span includes both ends, so a single matching symbol already weighs λ in each string. Your
    result is too large by 1/λ².
    """
    return ref.subsequence(x, z, k, lam) / lam**2


@mistake("subsequence_kernel", "structures-subsequence")
def gaps_only(x: str, z: str, k: int, lam: float) -> Any:
    """Only the gaps are counted in the span.

    The symbols that match are part of the span too: each matching pair brings a factor λ².
    """
    return ref.endings(x, z, k, 1, lam).sum()


@mistake("subsequence_kernel", "structures-subsequence")
def free_gaps(x: str, z: str, k: int, lam: float) -> Any:
    """Gaps do not lower the weight.

    Each step down or to the right in the table B lengthens a span, and must multiply by λ.
    """
    return ref.endings(x, z, k, lam, 1).sum()


@mistake("subsequence_kernel", "structures-subsequence")
def carried_to_the_end(x: str, z: str, k: int, lam: float) -> Any:
    """This is the last entry of Bₖ, and the kernel is the sum of Eₖ.

    B extends each span to the ends of the strings, but a span stops at its last symbol.
    """
    return (
        lam ** np.arange(len(x))[::-1]
        @ ref.endings(x, z, k, lam, lam)
        @ lam ** np.arange(len(z))[::-1]
    )


@mistake("subsequence_kernel", "structures-subsequence")
def symbol_reused(x: str, z: str, k: int, lam: float) -> Any:
    """One position is used for several symbols of a subsequence.

    A match that ends at (i, j) extends those in B(i − 1, j − 1), not B(i, j). Check the offset
    between the tables and the strings.
    """
    return ref.endings(x, z, k, lam, lam, reuse=True).sum()


@mistake("subsequence_kernel", "structures-subsequence")
def overlap_twice(x: str, z: str, k: int, lam: float) -> Any:
    """The recursion for B does not subtract λ²B(i − 1, j − 1).

    B(i − 1, j) and B(i, j − 1) both hold the matches of that smaller rectangle, so their sum counts
    each of them twice.
    """
    same = np.array([a == b for a in x for b in z], float).reshape(len(x), len(z))
    B = np.ones((len(x) + 1, len(z) + 1))
    for _ in range(k):
        E, B = lam**2 * same * B[:-1, :-1], np.zeros_like(B)
        for i, j in np.ndindex(len(x), len(z)):
            B[i + 1, j + 1] = E[i, j] + lam * (B[i, j + 1] + B[i + 1, j])
    return E.sum()


@mistake("subsequence_kernel", "structures-subsequence")
def all_lengths(x: str, z: str, k: int, lam: float) -> Any:
    """Shorter subsequences are counted too.

    The tables for lengths below k are only intermediate results. Sum the last table E alone.
    """
    return sum(ref.subsequence(x, z, p, lam) for p in range(1, k + 1))


@mistake("subsequence_kernel", "structures-subsequence")
def border_of_ones(x: str, z: str, k: int, lam: float) -> Any:
    """The first row and column of every table B are 1.

    Only B₀ is 1 there. An empty prefix holds no match of length 1 or more, so start each later
    table from zeros.
    """
    B = np.ones((len(x) + 1, len(z) + 1))
    for _ in range(k):
        before, B, total = B, np.ones_like(B), 0.0
        for i, j in np.ndindex(len(x), len(z)):
            E = lam**2 * before[i, j] * (x[i] == z[j])
            B[i + 1, j + 1] = E + lam * (B[i, j + 1] + B[i + 1, j]) - lam**2 * B[i, j]
            total += float(E)
    return total


@mistake("subsequence_kernel", "structures-subsequence")
def one_string_charged(x: str, z: str, k: int, lam: float) -> Any:
    """A matching pair of symbols has the factor λ and not λ².

    It lengthens two spans, one in each string.
    """
    return ref.endings(x, z, k, lam**0.5, lam).sum()


@mistake("subsequence_kernel", "structures-subsequence", added=True)
def overlap_decays_once(x: str, z: str, k: int, lam: float) -> Any:
    """The recursion for B subtracts λB(i − 1, j − 1), with λ not squared.

    That entry is one step back in each of the two strings, and each step costs a factor λ.
    """
    B = np.ones((len(x) + 1, len(z) + 1))
    for _ in range(k):
        E = lam**2 * B[:-1, :-1] * ref.endings(x, z, 1, 1, 1)
        B = np.zeros_like(B)
        for i, j in np.ndindex(E.shape):
            B[i + 1, j + 1] = E[i, j] + lam * (B[i, j + 1] + B[i + 1, j] - B[i, j])
    return E.sum()


@mistake("subsequence_kernel", "structures-subsequence", added=True)
def empty_prefixes_left_out(x: str, z: str, k: int, lam: float) -> Any:
    """The first row and column of B₀ are 0.

    B₀ is 1 for every pair of prefixes, the empty ones too. Without those, no match can begin at
    the first symbol of a string.
    """
    return ref.subsequence(x[1:], z[1:], k, lam)


@mistake("tree_kernel", "structures-trees")
def roots_only(x: Any, z: Any, lam: float) -> Any:
    """Only fragments that start at the two roots are counted.

    A fragment may start at any node, so add Δ(u, v) over all pairs of nodes.
    """
    return ref.tree(x, z, lam, nodes=lambda tree: [tree])


@mistake("tree_kernel", "structures-trees")
def labels_only(x: Any, z: Any, lam: float) -> Any:
    """Nodes are matched by their own labels alone.

    A fragment holds a whole production, so the labels of the children must agree too, in order.
    """
    return ref.tree(x, z, lam, key=lambda u: u[0])


@mistake("tree_kernel", "structures-trees")
def whole_subtrees(x: Any, z: Any, lam: float) -> Any:
    """Nodes match only if everything below them is equal.

    Compare the labels of the children and not the children themselves: a fragment may stop above
    the place where the trees differ.
    """
    return ref.tree(x, z, lam, key=lambda u: u)


@mistake("tree_kernel", "structures-trees")
def children_added(x: Any, z: Any, lam: float) -> Any:
    """The children's terms are added.

    The choices at different children combine freely, so the factors 1 + Δ are multiplied.
    """
    return ref.tree(x, z, lam, join=lambda below: 1 + sum(below))


@mistake("tree_kernel", "structures-trees")
def no_decay(x: Any, z: Any, lam: float) -> Any:
    """The decay factor is not used.

    Every matching production multiplies Δ by λ.
    """
    return ref.tree(x, z, 1)


@mistake("tree_kernel", "structures-trees")
def decay_twice(x: Any, z: Any, lam: float) -> Any:
    """Each child's Δ is multiplied by λ a second time.

    It already holds the λ of its own production. The factor for a child is 1 + Δ, not 1 + λΔ.
    """
    return ref.tree(x, z, lam, join=lambda below: ref.stop_or_continue([lam * d for d in below]))


@mistake("tree_kernel", "structures-trees")
def first_letters(x: Any, z: Any, lam: float) -> Any:
    """Only the first letter of a leaf is compared.

    child[0] is the label of a tuple, but a leaf is a string and is its own label.
    """
    return ref.tree(x, z, lam, key=lambda u: [u[0], *(child[0] for child in u[1:])])


@mistake("tree_kernel", "structures-trees")
def parent_left_out(x: Any, z: Any, lam: float) -> Any:
    """A node's own label is missing from its production.

    D → the and N → the are different productions, although their children agree.
    """
    return ref.tree(x, z, lam, key=lambda u: ref.production(u)[1:])


@mistake("tree_kernel", "structures-trees")
def repeats_merged(x: Any, z: Any, lam: float) -> Any:
    """A subtree that occurs twice is counted once.

    Equal tuples are one member of a set, and one key of a dictionary. Keep the nodes in a list.
    """
    return ref.tree(x, z, lam, nodes=lambda tree: list(dict.fromkeys(ref.inner_nodes(tree))))


@mistake("tree_kernel", "structures-trees")
def decay_for_each_child(x: Any, z: Any, lam: float) -> Any:
    """The decay factor is applied once for each child.

    It applies once for the production, so λ stands outside the product.
    """
    return ref.tree(x, z, lam, join=lambda ds: lam ** (len(ds) - 1) * ref.stop_or_continue(ds))


@mistake("wl_kernel", "structures-wl")
def last_round_only(x: Any, z: Any, h: int) -> Any:
    """Only the last round is counted.

    The kernel adds the matches of all the rounds from 0 to h.
    """
    return ref.round_matches(x, z, h)[-1]


@mistake("wl_kernel", "structures-wl")
def no_round_zero(x: Any, z: Any, h: int) -> Any:
    """The original labels are not counted.

    They are round 0, so there are h + 1 rounds to add up.
    """
    return sum(ref.round_matches(x, z, h)[1:])


@mistake("wl_kernel", "structures-wl")
def a_round_short(x: Any, z: Any, h: int) -> Any:
    """The last round is missing.

    There are h relabellings, and the labels are counted after the last of them too.
    """
    return sum(ref.round_matches(x, z, h)[:-1])


@mistake("wl_kernel", "structures-wl")
def separate_dictionaries(x: Any, z: Any, h: int) -> Any:
    """Each graph has its own dictionary of labels.

    The same number then stands for different neighbourhoods. Use one dictionary for both.
    """
    return ref.weisfeiler_lehman(x, z, h, shared=False)


def _in_edge_order(got: Any, x: Any, z: Any, h: int) -> bool:
    """Unsorted neighbours may come in the order of the edges, and not of their numbers."""
    counts = []
    for labels, edges in (x, z):
        around = [[a + b - u for a, b in edges if u in (a, b)] for u in range(len(labels))]
        counts.append(Counter(labels))
        for _ in range(h):
            labels = [(labels[u], *(labels[v] for v in vs)) for u, vs in enumerate(around)]
            counts[-1].update(labels)
    return bool(got == ref.dot(*counts))


@mistake("wl_kernel", "structures-wl", sign=_in_edge_order, specific=True)
def unsorted(x: Any, z: Any, h: int) -> Any:
    """The neighbours' labels are not sorted.

    The result then depends on the order in which the nodes or edges happen to be listed.
    """
    return ref.weisfeiler_lehman(x, z, h, signature=lambda own, around: (own, *around))


@mistake("wl_kernel", "structures-wl")
def neighbours_as_set(x: Any, z: Any, h: int) -> Any:
    """Repeated labels among the neighbours are merged.

    Two carbon neighbours are not the same as one. Use a sorted tuple and not a set.
    """
    return ref.weisfeiler_lehman(x, z, h, signature=lambda own, around: (own, *sorted({*around})))


@mistake("wl_kernel", "structures-wl")
def own_label_lost(x: Any, z: Any, h: int) -> Any:
    """A node's own label is missing from its signature.

    A carbon and an oxygen with the same neighbours must stay different.
    """
    return ref.weisfeiler_lehman(x, z, h, signature=lambda own, around: tuple(sorted(around)))


@mistake("wl_kernel", "structures-wl")
def one_way_edges(x: Any, z: Any, h: int) -> Any:
    """Edges are followed in one direction only.

    The edge (u, v) is listed once, and makes each of its ends a neighbour of the other.
    """
    return ref.weisfeiler_lehman(x, z, h, directed=True)


@mistake("wl_kernel", "structures-wl")
def own_label_sorted_in(x: Any, z: Any, h: int) -> Any:
    """A node's own label is sorted in among those of its neighbours.

    A carbon next to an oxygen then looks like an oxygen next to a carbon. Keep the own label first,
    and sort only the rest.
    """
    return ref.weisfeiler_lehman(x, z, h, signature=lambda own, around: (*sorted([own, *around]),))


@mistake("wl_kernel", "structures-wl")
def labels_run_together(x: Any, z: Any, h: int) -> Any:
    """The labels of a signature are joined with nothing between them.

    Then C next to HO looks like CH next to O, and 1 next to 12 like 11 next to 2. Use a tuple.
    """

    def joined(own: Any, around: list[Any]) -> str:
        return "".join(map(str, [own, *sorted(around)]))

    return ref.weisfeiler_lehman(x, z, h, signature=joined)


@mistake("shortest_path_kernel", "structures-parts")
def ends_in_node_order(x: Any, z: Any) -> Any:
    """The two labels are kept in the order of the node numbers.

    Then C to O differs from O to C, and renumbering a graph changes the kernel. Sort the labels.
    """
    return ref.shortest_path(x, z, ends=list)


@mistake("shortest_path_kernel", "structures-parts")
def pairs_twice(x: Any, z: Any) -> Any:
    """Each pair of nodes is counted in both orders.

    That doubles the features of both graphs and gives four times the kernel. Take u < v.
    """
    return ref.shortest_path(x, z, pairs=permutations)


@mistake("shortest_path_kernel", "structures-parts")
def paired_with_itself(x: Any, z: Any) -> Any:
    """A node is paired with itself.

    The two nodes must be different, so no part has distance 0.
    """
    return ref.shortest_path(x, z, pairs=combinations_with_replacement)


@mistake("shortest_path_kernel", "structures-parts")
def unreachable_pairs(x: Any, z: Any) -> Any:
    """Pairs with no path between them are counted.

    Two infinite distances compare as equal. Leave such pairs out.
    """
    return ref.shortest_path(x, z, longest=np.inf)


@mistake("shortest_path_kernel", "structures-parts")
def labels_ignored(x: Any, z: Any) -> Any:
    """Only the distances are compared.

    A part also holds the labels at its two ends.
    """
    return ref.shortest_path(x, z, ends=lambda labels: [])


@mistake("shortest_path_kernel", "structures-parts")
def one_way_paths(x: Any, z: Any) -> Any:
    """Edges are followed in one direction only.

    The edge (u, v) is listed once, and a path may cross it either way.
    """
    return ref.shortest_path(x, z, directed=True)


@mistake("shortest_path_kernel", "structures-parts")
def both_orders_unsorted(x: Any, z: Any) -> Any:
    """The parts are ordered pairs of nodes.

    Each pair is then two parts, such as C to O and O to C. Take u < v, and sort the two labels.
    """
    return ref.shortest_path(x, z, pairs=permutations, ends=list)

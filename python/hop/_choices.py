"""The texts that some arguments take. None leaves the choice to hop."""

from typing import Literal, TypeAlias, get_args

Rule: TypeAlias = (
    Literal["auto", "hebb", "storkey", "projection", "margin", "covariance", "dense", "softmax"]
    | None
)
Update: TypeAlias = Literal["async", "sync"] | None
Order: TypeAlias = Literal["random", "cyclic"] | None
Tie: TypeAlias = Literal["keep", "low", "high"] | None
Similarity: TypeAlias = Literal["euclidean", "dot", "cosine", "manhattan"] | None
Separation: TypeAlias = Literal["softmax", "sparsemax", "max"] | None
Side: TypeAlias = Literal["x", "y"] | None
Polarity: TypeAlias = Literal["same", "inverse"] | None
Method: TypeAlias = Literal["anneal", "tabu", "hopping", "bifurcation", "descent"] | None

METHODS: tuple[str, ...] = get_args(get_args(Method)[0])

//! A graph as bytes. Its nodes are numbered by their places in its list of nodes, so the bytes
//! stay the same in any store.

use gdam_core::{Error, Kind, Laplacian, Result};

const HEAD_BYTES: usize = 14;

/// How a graph says which pairs of nodes have an edge: whichever takes the least room.
enum Pairs {
    All,
    /// A bit for each pair.
    Marked,
    Listed,
}

/// The pairs of some nodes, ranked in ascending order.
#[derive(Clone, Copy)]
struct Ranking {
    nodes: u64,
    directed: bool,
}

impl Ranking {
    fn count(self) -> u64 {
        self.row_start(self.nodes)
    }

    /// The rank of the first pair that starts at `u`.
    fn row_start(self, u: u64) -> u64 {
        let others = u * self.nodes.saturating_sub(1);
        if self.directed { others } else { others - u * u.saturating_sub(1) / 2 }
    }

    fn rank(self, pair: [u32; 2]) -> u64 {
        let [u, v] = pair.map(u64::from);
        self.row_start(u) + v - if self.directed { u64::from(v > u) } else { u + 1 }
    }

    /// The form of the pairs, and its size. Every form but `All` has bytes for each edge, so that
    /// no graph is much larger than its bytes.
    fn form(self, edges: u64, weight_bytes: u8) -> (Pairs, u64) {
        let (marked, listed) = (self.count().div_ceil(8), edges.saturating_mul(8));
        if edges == self.count() && weight_bytes > 0 {
            (Pairs::All, 0)
        } else if marked < listed {
            (Pairs::Marked, marked)
        } else {
            (Pairs::Listed, listed)
        }
    }
}

pub fn encode(graph: &Laplacian) -> Vec<u8> {
    let weights = graph.weights();
    let weight_bytes: u8 = if weights.iter().all(|&weight| weight == 1.0) {
        0
    } else if weights.iter().all(|&weight| f64::from(weight as f32) == weight) {
        4
    } else {
        8
    };
    let ranking = Ranking { nodes: graph.node_count() as u64, directed: graph.is_directed() };
    let (form, pair_bytes) = ranking.form(weights.len() as u64, weight_bytes);
    let size = HEAD_BYTES + pair_bytes as usize + weights.len() * usize::from(weight_bytes);
    let mut bytes = Vec::with_capacity(size);
    bytes.extend([u8::from(graph.is_signed()), weight_bytes]);
    bytes.extend((graph.unseen().len() as u32).to_le_bytes());
    bytes.extend((weights.len() as u64).to_le_bytes());
    bytes.extend(graph.unseen().iter().flat_map(|node| node.to_le_bytes()));
    match form {
        Pairs::All => {}
        Pairs::Marked => {
            let start = bytes.len();
            bytes.resize(start + pair_bytes as usize, 0);
            for rank in graph.pairs().iter().map(|&pair| ranking.rank(pair)) {
                bytes[start + (rank / 8) as usize] |= 1 << (rank % 8);
            }
        }
        Pairs::Listed => {
            bytes.extend(graph.pairs().as_flattened().iter().flat_map(|node| node.to_le_bytes()));
        }
    }
    match weight_bytes {
        0 => {}
        4 => bytes.extend(weights.iter().flat_map(|&weight| (weight as f32).to_le_bytes())),
        _ => bytes.extend(weights.iter().flat_map(|weight| weight.to_le_bytes())),
    }
    bytes
}

/// From the first byte of an encoded graph.
pub fn is_signed(first_byte: u8) -> bool {
    first_byte != 0
}

/// The graph of `named` nodes in `bytes`, over `nodes` nodes among which its node u is `place(u)`.
/// The places must ascend.
pub fn decode(
    bytes: &[u8],
    directed: bool,
    named: u32,
    nodes: usize,
    place: impl Fn(u32) -> u32,
) -> Result<Laplacian> {
    let malformed = || Error::Unreadable("its bytes do not fit its size".into());
    let (&[signed, weight_bytes], rest) = bytes.split_first_chunk().ok_or_else(malformed)?;
    let (&unseen, rest) = rest.split_first_chunk().ok_or_else(malformed)?;
    let (&edges, rest) = rest.split_first_chunk().ok_or_else(malformed)?;
    let (unseen, edges) = (u64::from(u32::from_le_bytes(unseen)), u64::from_le_bytes(edges));
    let ranking = Ranking { nodes: named.into(), directed };
    let (form, pair_bytes) = ranking.form(edges, weight_bytes);
    let sizes = [4 * unseen, pair_bytes, edges.saturating_mul(weight_bytes.into())];
    if edges > ranking.count()
        || sizes.into_iter().fold(0, u64::saturating_add) != rest.len() as u64
    {
        return Err(malformed());
    }
    let (unseen, rest) = rest.split_at(sizes[0] as usize);
    let (pairs, weights) = rest.split_at(pair_bytes as usize);

    let placed = |node: &[u8; 4]| match u32::from_le_bytes(*node) {
        node if node < named => place(node),
        _ => u32::MAX,
    };
    let pairs = match form {
        Pairs::All => all_pairs(ranking, &place),
        Pairs::Marked => marked_pairs(ranking, pairs, edges as usize, &place),
        Pairs::Listed => {
            let listed = pairs.as_chunks().0.as_chunks().0;
            listed.iter().map(|[u, v]| [placed(u), placed(v)]).collect()
        }
    };
    let weights = match weight_bytes {
        0 => vec![1.0; edges as usize],
        4 => weights.as_chunks().0.iter().map(|&bits| f32::from_le_bytes(bits).into()).collect(),
        8 => weights.as_chunks().0.iter().copied().map(f64::from_le_bytes).collect(),
        _ => return Err(malformed()),
    };
    let kind = Kind { signed: is_signed(signed), directed };
    let graph = Laplacian::from_sorted_of_kind(kind, nodes, pairs, weights)?;
    if unseen.is_empty() {
        return Ok(graph);
    }
    graph.with_unseen(unseen.as_chunks().0.iter().map(|node| placed(node) as usize))
}

fn all_pairs(ranking: Ranking, place: impl Fn(u32) -> u32) -> Vec<[u32; 2]> {
    let places: Vec<u32> = (0..ranking.nodes as u32).map(place).collect();
    let mut pairs = Vec::with_capacity(ranking.count() as usize);
    for (row, &u) in places.iter().enumerate() {
        if ranking.directed {
            pairs.extend(places[..row].iter().map(|&v| [u, v]));
        }
        pairs.extend(places[row + 1..].iter().map(|&v| [u, v]));
    }
    pairs
}

fn marked_pairs(
    ranking: Ranking,
    marks: &[u8],
    edges: usize,
    place: impl Fn(u32) -> u32,
) -> Vec<[u32; 2]> {
    let mut pairs = Vec::with_capacity(edges);
    let (words, rest) = marks.as_chunks();
    let last = std::array::from_fn(|byte| rest.get(byte).copied().unwrap_or(0));
    let (count, mut u, mut row) = (ranking.count(), 0, 0..ranking.row_start(1));
    for (first, word) in (0..).step_by(64).zip(words.iter().chain([&last])) {
        let mut word = u64::from_le_bytes(*word);
        while word != 0 && first + u64::from(word.trailing_zeros()) < count {
            let rank = first + u64::from(word.trailing_zeros());
            while rank >= row.end {
                u += 1;
                row = row.end..ranking.row_start(u + 1);
            }
            let step = rank - row.start;
            let v = step + if ranking.directed { u64::from(step >= u) } else { u + 1 };
            pairs.push([place(u as u32), place(v as u32)]);
            word &= word - 1;
        }
    }
    pairs
}

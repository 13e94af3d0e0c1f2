//! The distance from a whole query as `docs/geometries.md` defines it: in double precision, with a
//! coordinate for every pair of nodes, and with covariances and eigenvectors in full.

use faer::linalg::solvers::DenseSolveCore;
use faer::{Col, Mat, Side};

use crate::Laplacian;

type Vector = Col<f64>;

fn unit(vector: &Vector) -> Vector {
    vector / vector.norm_l2()
}

fn mean<'a>(vectors: impl IntoIterator<Item = &'a Vector>) -> Vector {
    let vectors: Vec<_> = vectors.into_iter().collect();
    vectors[1..].iter().fold(vectors[0].clone(), |sum, &next| sum + next) / vectors.len() as f64
}

fn average(values: impl IntoIterator<Item = f64>) -> f64 {
    let values: Vec<f64> = values.into_iter().collect();
    values.iter().sum::<f64>() / values.len() as f64
}

fn scatter(vectors: &[Vector]) -> Mat<f64> {
    let columns = Mat::from_fn(vectors[0].nrows(), vectors.len(), |pair, i| vectors[i][pair]);
    &columns * columns.transpose()
}

fn pairs(graph: &Laplacian) -> Vec<(usize, usize)> {
    let all = (0..graph.node_count()).flat_map(|u| (0..graph.node_count()).map(move |v| (u, v)));
    all.filter(|&(u, v)| u < v || (u > v && graph.is_directed())).collect()
}

/// The edgewise features of `graphs`, fitted to all but the last. Those must use every pair.
pub fn edgewise(graphs: &[Laplacian]) -> Vec<Vector> {
    let (pairs, count) = (pairs(&graphs[0]), graphs.len() - 1);
    let vector = |entry: &dyn Fn(usize) -> f64| Col::from_fn(pairs.len(), entry);
    let over_stored = |of: &dyn Fn(usize) -> f64| average((0..count).map(of));
    let own_power = |graph: &Laplacian| {
        let size = graph.total_weight() / graph.edge_count() as f64;
        let variance = average(graph.weights().iter().map(|w| (w.abs() / size - 1.0).powi(2)));
        (0.7 / variance.sqrt()).clamp(0.5, 2.0)
    };
    let mut powers: Vec<f64> = graphs[..count].iter().map(own_power).collect();
    powers.sort_by(f64::total_cmp);
    let raise = |graph: &Laplacian| {
        let edges = graph.edge_count() as f64;
        let power = (edges * own_power(graph) + 20.0 * powers[count / 2]) / (edges + 20.0);
        let weight = |e: usize| graph.weight(pairs[e].0, pairs[e].1);
        unit(&vector(&|e| weight(e).abs().powf(power).copysign(weight(e))))
    };
    let raised: Vec<Vector> = graphs.iter().map(raise).collect();

    let has = |y: &Vector, e: usize| f64::from(y[e] != 0.0);
    let sum = |term: &dyn Fn(usize) -> f64| vector(term).sum();
    let presence = vector(&|e| over_stored(&|i| has(&raised[i], e)));
    let usual = vector(&|e| over_stored(&|i| raised[i][e].abs()));
    let square = vector(&|e| usual[e] * usual[e] / presence[e]);
    let level =
        |y: &Vector| y * (sum(&|e| has(y, e) * square[e]) / sum(&|e| y[e].abs() * usual[e]));
    let levelled: Vec<Vector> = raised.iter().map(level).collect();
    let sizes = levelled[..count].iter().flat_map(|y| y.iter().map(|weight| weight.abs()));
    let floor = average(sizes.filter(|&size| size > 0.0));
    let ceiling = vector(&|e| levelled[..count].iter().map(|y| y[e].abs()).fold(floor, f64::max));

    let (nodes, directed) = (graphs[0].node_count(), graphs[0].is_directed());
    let ends = |e: usize| [pairs[e].0, pairs[e].1 + usize::from(directed) * nodes];
    let shape = |y: &Vector| {
        let y = vector(&|e| y[e].clamp(-ceiling[e], ceiling[e]));
        let staples = sum(&|e| has(&y, e) * presence[e].powi(8));
        let kept = ((staples + 1.0) / (sum(&|e| presence[e].powi(9)) + 1.0)).min(1.0);
        let lost =
            vector(&|e| (1.0 - has(&y, e)) * (1.0 - kept) / (1.0 - presence[e] * kept).max(1e-6));
        let degree =
            |end| sum(&|e| f64::from(ends(e).contains(&end)) * (y[e].abs() + lost[e] * usual[e]));
        let degrees: Vec<f64> = (0..nodes << usize::from(directed)).map(degree).collect();
        let floor = 0.5 * average(degrees.iter().copied());
        let factor =
            vector(&|e| ends(e).map(|end| (degrees[end] + floor).powf(-0.5)).iter().product());
        let length = sum(&|e| (y[e] * y[e] + lost[e] * square[e]) * factor[e] * factor[e]).sqrt();
        (vector(&|e| y[e] * factor[e] / length), lost)
    };
    let (shapes, lost): (Vec<Vector>, Vec<Vector>) = levelled.iter().map(shape).unzip();

    let centre = mean(&shapes[..count]);
    let variance = vector(&|e| over_stored(&|i| (shapes[i][e] - centre[e]).powi(2)));
    let scaled =
        |x: &Vector| vector(&|e| x[e] / (variance[e] + variance.sum() / pairs.len() as f64).sqrt());
    let common = unit(&scaled(&centre));
    let centred = |(x, lost): (&Vector, &Vector)| {
        let filled = scaled(&vector(&|e| x[e] + lost[e] * centre[e]));
        (&filled - &common * (common.transpose() * &filled) + scaled(x) / count as f64)
            / filled.norm_l2()
    };
    shapes.iter().zip(&lost).map(centred).collect()
}

fn function(matrix: &Mat<f64>, of: impl Fn(f64) -> f64) -> Mat<f64> {
    let eigen = matrix.self_adjoint_eigen(Side::Lower).unwrap();
    let (vectors, order) = (eigen.U(), matrix.nrows());
    Mat::from_fn(order, order, |i, k| vectors[(i, k)] * of(eigen.S()[k])) * vectors.transpose()
}

/// The tangent features of `graphs`, fitted to all but the last.
pub fn tangent(graphs: &[Laplacian]) -> Vec<Vector> {
    let (pairs, nodes, count) = (pairs(&graphs[0]), graphs[0].node_count(), graphs.len() - 1);
    let shifted = |graph: &Laplacian| {
        let weights = Mat::from_fn(nodes, nodes, |u, v| graph.weight(u, v));
        let least = weights.self_adjoint_eigenvalues(Side::Lower).unwrap()[0];
        weights / -least + Mat::<f64>::identity(nodes, nodes) * 1.1
    };
    let matrices: Vec<_> = graphs.iter().map(shifted).collect();
    let sum = matrices[..count]
        .iter()
        .fold(Mat::zeros(nodes, nodes), |sum, c| sum + function(c, f64::ln));
    let root = function(&sum, |value| (-0.5 * value / (count + 1) as f64).exp());
    let logarithm = |matrix: &Mat<f64>| {
        let logarithm = function(&(&root * matrix * &root), f64::ln);
        unit(&Col::from_fn(pairs.len(), |e| logarithm[pairs[e]]))
    };
    let logarithms: Vec<Vector> = matrices.iter().map(logarithm).collect();
    let centre = mean(&logarithms[..count]) * (count as f64 / (count + 1) as f64);
    let balanced = |x: &Vector| {
        let x = x - &centre;
        let at =
            |node| pairs.iter().zip(x.iter()).filter(move |((u, v), _)| *u == node || *v == node);
        let share = |node| {
            at(node).map(|(_, x)| x * x).sum::<f64>() * nodes as f64 / (2.0 * x.squared_norm_l2())
        };
        let factor = |node| (1.0 + f64::powi(share(node) / 2.0, 3)).powf(-0.5);
        Col::from_fn(pairs.len(), |e| x[e] * factor(pairs[e].0) * factor(pairs[e].1))
    };
    logarithms.iter().map(balanced).collect()
}

/// From the last of `features` to each of the others, which have `labels`.
pub fn distances(features: &[Vector], labels: &[usize]) -> Vec<f64> {
    let (query, stored) = features.split_last().unwrap();
    let count = stored.len();
    let mates = |i: usize| (0..count).filter(move |&j| labels[j] == labels[i]);
    let residuals: Vec<_> =
        (0..count).map(|i| &stored[i] - mean(mates(i).map(|j| &stored[j]))).collect();
    let repeats = (0..count).filter(|&i| labels[..i].contains(&labels[i])).count() as f64;
    let total = |vectors: &[Vector]| vectors.iter().map(Col::squared_norm_l2).sum::<f64>();
    let variance = total(stored) / (count as f64 - 1.0).max(1.0);
    let noise = (total(&residuals) / repeats.max(1.0)).max(0.01 * variance);
    let gram = Mat::from_fn(count, count, |i, j| stored[i].transpose() * &stored[j]);
    let median = gram.self_adjoint_eigenvalues(Side::Lower).unwrap()[(count - 1) - count / 2];
    let excess = function(&scatter(stored), |value| (value - median).max(0.0));
    let covariance = Mat::<f64>::identity(query.nrows(), query.nrows())
        + excess * ((1.0 - repeats / count as f64).powi(2).max(0.01) / variance)
        + scatter(&residuals) / noise;
    let metric = covariance.llt(Side::Lower).unwrap().inverse();
    let inner = |a: &Vector, b: &Vector| a.transpose() * (&metric * b);
    let cosine = |a: &Vector, b: &Vector| inner(a, b) / (inner(a, a) * inner(b, b)).sqrt();
    let alike = (0..count).flat_map(|i| mates(i).filter(move |&j| j < i).map(move |j| (i, j)));
    let likeness = average(alike.map(|(i, j)| cosine(&stored[i], &stored[j]))).max(0.0);
    let distance = |i: usize| {
        let (own, size) = (cosine(query, &stored[i]), mates(i).count() as f64);
        let sum: f64 = mates(i).map(|j| cosine(query, &stored[j])).sum();
        let label = (sum / (size + size * (size - 1.0) * likeness).sqrt()).min(0.98);
        (2.0 * ((1.0 - own) * (1.0 - if size > 1.0 { label } else { own }).powi(2)).cbrt()).sqrt()
    };
    (0..count).map(distance).collect()
}

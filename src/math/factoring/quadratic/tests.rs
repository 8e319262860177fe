use dashu_int::IBig;
use rand::RngExt;

use super::cofactor::{may_split, split_all};
use super::forecast::Forecast;
use super::kernels::{BLOCK, GROUP, LANES, POSITION_BITS, RootUpdate, Shift};
use super::polynomial::{Family, choose_a};
use super::relations::Batch;
use super::roots::Roots;
use super::sieve::Sieve;
use super::storage::Lists;
use super::*;
use crate::base::cpu::Cpu;
use crate::math::primality::tests::{random_prime, seeded};

fn semiprime(bits: usize) -> UBig {
    let rng = &mut seeded();
    let mut products =
        std::iter::repeat_with(|| random_prime(rng, bits / 2) * random_prime(rng, bits - bits / 2));
    products.find(|n| n.bit_len() == bits).unwrap()
}

fn base_for(bits: usize) -> FactorBase {
    FactorBase::new(&semiprime(bits), Parameters::for_bits(bits), &Control::default()).unwrap()
}

fn check_split(n: &UBig, threads: usize) -> UBig {
    let divisor = split(n, &Control::default().with_threads(threads)).unwrap().unwrap();
    assert!((n % &divisor).is_zero() && !divisor.is_one() && divisor != *n, "{n}");
    divisor
}

#[test]
fn numbers_of_every_small_size_split() {
    for bits in (*BITS.start()..128).chain([133, 141, 152, 166]) {
        check_split(&semiprime(bits), 1 + bits % 3);
    }
}

#[test]
fn repeated_small_and_many_factors_split() {
    let rng = &mut seeded();
    for bits in (78..140).step_by(6) {
        let [p, q, r] = [(); 3].map(|()| random_prime(rng, bits / 3));
        check_split(&(&p * &q * r), 2);
        check_split(&(p.sqr() * q), 2);
        check_split(
            &(random_prime(rng, bits / 5).cubic() * random_prime(rng, bits / 5 + 1).sqr()),
            1,
        );
        check_split(&(0..bits / 12).map(|_| random_prime(rng, 13)).product(), 1);
        // The small prime is within the base, or else it may come up as a large prime.
        check_split(&(random_prime(rng, bits - 11) * 2053u16), 1);
        check_split(&(random_prime(rng, bits - 22) * 2053u16 * 2053u16), 1);
        check_split(&(random_prime(rng, bits - 14) * random_prime(rng, 15)), 1);
    }
    assert_eq!(check_split(&(random_prime(rng, 240) * 65537u32), 1), UBig::from(65537u32));
}

#[test]
fn every_size_has_parameters_that_fit() {
    assert_eq!((UBig::from(10u8).pow(100) - 1u8).bit_len(), *BITS.end());
    for parameters in BITS.map(Parameters::for_bits) {
        assert!(parameters.width <= 1 << POSITION_BITS && parameters.unsieved < parameters.primes);
        // A byte must hold the threshold of 128, the bits allowed to be missing, and rounding
        // errors.
        assert!(parameters.pair_bits + u32::from(parameters.allowance) < 112);
    }
}

#[test]
fn roots_are_roots_at_the_largest_size() {
    let base = &base_for(*BITS.end());
    let (mut family, mut roots) =
        (Family::new(base, choose_a(base, &mut seeded())), Roots::new(base));
    let (width, count) = (base.parameters.width as i32, base.primes.len());
    roots.start(Cpu::best(), base, &family, 0..count);
    for index in 0..4 * GROUP {
        assert!(index == 0 || family.advance());
        let update = roots.update(base, index, 0..count);
        for positions in update.roots {
            kernels::shift_roots(positions, update.primes, update.shifts[0]);
        }
    }
    for column in (1..count).step_by(7).filter(|&i| !family.a_columns.contains(&(i as u32))) {
        let p = base.primes[column];
        for position in roots.positions.iter().map(|positions| positions[column]) {
            assert!(position < p);
            assert_eq!(family.root(position as i32 - width / 2).sqr() % p, &base.multiple % p);
        }
    }
}

#[test]
fn every_processor_finds_the_same_true_relations() {
    for (bits, polynomials) in [(72, 4), (120, 8), (170, 8), (225, 12), (270, 16), (333, 48)] {
        let base = &base_for(bits);
        let batches = Cpu::all().into_iter().map(|cpu| {
            let mut family = Family::new(base, choose_a(base, &mut seeded()));
            let (mut sieve, mut batch) = (Sieve::new(cpu, base), Batch::default());
            sieve.start(&family, &Control::default()).unwrap();
            for index in 0..polynomials {
                assert!(index == 0 || family.advance());
                sieve.run(&family, &mut batch);
            }
            batch
        });
        let batches: Vec<_> = batches.collect();
        for Batch { relations, cofactors } in &batches {
            assert!(cofactors.len() >= 3, "{bits} bits");
            assert_eq!(relations.roots, batches[0].relations.roots);
            let entry = |&i: &u32| base.primes.get(i as usize).map_or(-1, |&p| i64::from(p));
            for (index, columns) in relations.columns.iter().enumerate() {
                let product =
                    columns.iter().map(entry).fold(cofactors[index].into(), |x: IBig, p| x * p);
                let square = IBig::from(UBig::from_le_bytes(&relations.roots[index]).sqr());
                assert_eq!(square - &base.multiple, product);
            }
        }
    }
}

#[test]
fn every_processor_lists_and_sorts_all_hits() {
    let rng = &mut seeded();
    for (least, blocks) in [(30_000, 1), (30_000, 7), (70_000, 2), (500_000, 3), (3_000_000, 4)] {
        let (width, room) = ((blocks * BLOCK) as u32, 4096);
        let primes: Vec<u32> = (least..).take(8 * LANES).collect();
        // Small roots that never move make every lane hit, however large the primes are.
        let [mut first, second, mut moves] =
            [(); 3].map(|()| primes.iter().map(|&p| rng.random_range(0..p)).collect::<Vec<_>>());
        first[..LANES].fill(5);
        moves[..LANES].fill(0);
        let mut expected = Vec::new();
        for (index, &p) in primes.iter().enumerate() {
            for root in [first[index], second[index]] {
                let positions =
                    ((root + GROUP as u32 * moves[index]) % p..width).step_by(p as usize);
                expected
                    .extend(positions.map(|position| position | (index as u32) << POSITION_BITS));
            }
        }
        expected.sort_unstable();
        for cpu in Cpu::all() {
            let roots = [&mut first.clone()[..], &mut second.clone()[..]];
            let update = RootUpdate {
                primes: &primes,
                roots,
                shifts: [Shift { moves: &moves, is_forward: true }; GROUP],
            };
            let (mut hits, starts) = (vec![0; GROUP * room], std::array::from_fn(|i| i * room));
            let ends = kernels::list_hits(cpu, update, width, &mut hits, starts);
            let (mut buckets, last) = (vec![0; blocks * room], starts[GROUP - 1]..ends[GROUP - 1]);
            let mut ends: Vec<_> = (0..blocks).map(|block| block * room).collect();
            kernels::distribute(cpu, &hits[last], &mut buckets, &mut ends);
            for (block, end) in ends.into_iter().enumerate() {
                let bucket = &mut buckets[block * room..end];
                bucket.sort_unstable();
                let is_in_block =
                    |&&hit: &&u32| hit as usize % (1 << POSITION_BITS) / BLOCK == block;
                assert!(bucket.iter().eq(expected.iter().filter(is_in_block)), "{cpu:?}");
            }
        }
    }
}

#[test]
fn cofactors_split_into_their_two_primes() {
    let (rng, limit) = (&mut seeded(), 1 << 27);
    let mut word = |bits| u32::try_from(random_prime(rng, bits)).unwrap();
    let mut pairs: Vec<_> = (0..200).map(|i| [word(15 + i % 11), word(26 + i % 3)]).collect();
    pairs.extend([[1, 1], [1, 1_000_003], [1_000_003, 1_000_003]]);
    let cofactors: Vec<_> = pairs.iter().map(|&[p, q]| u64::from(p) * u64::from(q)).collect();
    let expected: Vec<_> = pairs.iter().map(|&pair| (pair[1] < limit).then_some(pair)).collect();
    for cpu in Cpu::all() {
        assert_eq!(split_all(cpu, &cofactors, limit, &mut Default::default()), expected);
        // Check rho directly, since `split_all` falls back on a slower method if it fails.
        let found = rho::divisors(cpu, &cofactors, limit.into()).into_iter().filter(|&d| d > 1);
        assert_eq!(found.count() > 150, rho::is_fast(cpu));
    }
    let base = &base_for(232);
    assert!(may_split(base, 1_000_003 * 1_000_033) && !may_split(base, 1_000_000_000_039));
}

#[test]
fn pairs_of_large_primes_close_cycles_as_forecast() {
    let (n, control) = (&semiprime(150), &Control::default().with_threads(1));
    let base =
        &FactorBase::new(n, Parameters { pair_bits: 36, ..Parameters::for_bits(150) }, control)
            .unwrap();
    let (mut collector, mut forecast) = (Collector::new(base), Forecast::new(base));
    collector.gather(100, control).unwrap();
    let graph = &collector.graph;
    graph.edges.iter().for_each(|edge| forecast.add(edge.map(|end| graph.primes[end as usize])));
    let wanted = base.columns() + 48;
    let expected = graph.edges.len() as f64 * forecast.growth(graph.cycle_count, wanted);

    collector.gather(wanted, control).unwrap();
    let graph = &collector.graph;
    assert!((0.8..1.25).contains(&(expected / graph.edges.len() as f64)), "{expected}");
    let cycles = graph.cycles(control).unwrap();
    assert_eq!(cycles.len(), graph.cycle_count);
    assert!(cycles.iter().any(|cycle| cycle.len() > 4));
    for cycle in cycles.iter() {
        let mut ends: Vec<_> = cycle.iter().flat_map(|&edge| graph.edges[edge as usize]).collect();
        ends.sort_unstable();
        assert!(ends.chunks(2).all(|pair| pair[0] == pair[1]));
    }
    assert!(congruence::find_divisor(n, base, &collector, 1, control).unwrap().is_some());
}

/// Lists in which small numbers are the commonest, as small primes are in relations.
fn synthetic_matrix(limit: usize, weight: usize) -> Lists {
    let (rng, mut lists) = (&mut seeded(), Lists::default());
    for _ in 0..limit + matrix::surplus(limit) {
        let draw = |_| (rng.random::<f64>().powi(4) * limit as f64) as u32;
        lists.push((0..weight).map(draw).collect::<std::collections::BTreeSet<_>>());
    }
    lists
}

fn check_matrix(limit: usize, weight: usize, threads: usize) {
    let (lists, control) =
        (synthetic_matrix(limit, weight), Control::default().with_threads(threads));
    let mut subsets = matrix::even_subsets(&lists, limit, 1, &control).unwrap();
    let mut parities = vec![0; limit];
    for (list, subsets) in lists.iter().zip(&subsets) {
        list.iter().for_each(|&number| parities[number as usize] ^= subsets);
    }
    assert!(parities.iter().all(|&parity| parity == 0));
    let mut rank = 0;
    while let Some(&pivot) = subsets.iter().find(|&&bits| bits != 0) {
        subsets.iter_mut().for_each(|bits| *bits = (*bits).min(*bits ^ pivot));
        rank += 1;
    }
    assert!(rank >= 16, "{rank} independent subsets of {limit}");
}

#[test]
fn dense_and_sparse_matrices_have_many_even_subsets() {
    (50..3500).step_by(263).for_each(|limit| check_matrix(limit, 20, 1));
    check_matrix(12_000, 24, 2);
}

#[test]
#[ignore = "slow: 130,000 unknowns"]
fn a_matrix_of_the_largest_size_has_many_even_subsets() {
    check_matrix(Parameters::for_bits(*BITS.end()).primes, 80, 2);
}

#[test]
fn every_phase_is_interrupted() {
    let (n, lists) = (semiprime(333), synthetic_matrix(30_000, 12));
    let (control, cancelled) = (Control::cancelled_after(10), Interrupt::Cancelled);
    assert_eq!(split(&n, &control), Err(cancelled));
    let base = &base_for(250);
    let mut collector = Collector::new(base);
    assert_eq!(collector.gather(base.columns(), &Control::cancelled_after(10)), Err(cancelled));
    collector.graph.add([1, 1]);
    assert_eq!(collector.graph.cycles(&control).err(), Some(cancelled));
    assert_eq!(matrix::even_subsets(&lists, 30_000, 1, &control), Err(cancelled));
}

#[test]
#[ignore = "slow: several minutes"]
fn semiprimes_of_60_to_90_digits_split() {
    // Made with PARI/GP: each number, and one of its two primes.
    let semiprimes = [
        (
            "350516682160008271001732852943700721664421578440315924070193",
            "54889744883772582756534986789",
        ),
        (
            "4239035049194754098087923428095737577927463484138125854790068220132283",
            "4501351464665712718025608198293293",
        ),
        (
            "366204835150914720527116355782594476672795570745652385919856278776328166737",
            "6939445792252186155670265769351196543",
        ),
        (
            "54014713259665290779599463401715700421935953123716415738719748605412827528192691",
            "873927407270429458442317214822778434819",
        ),
        (
            "8229847844149252094336536497952302311883824215095038246107553776435298652752963495233",
            "896824921917991204000572390401768615680261",
        ),
        (
            "533982571971518742608014648631124701989493124420687995323811082320056930370707751230713319",
            "76788846242681944810047260272459283275708967",
        ),
    ];
    for (n, p) in semiprimes {
        let [n, p] = [n, p].map(|digits| digits.parse::<UBig>().unwrap());
        let divisor = check_split(&n, Control::default().threads());
        assert!(divisor == p || divisor * p == n);
    }
}

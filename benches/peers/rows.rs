//! The work that is timed, each piece with its peer, its target and the check of its answer.

use crate::process::{Keep, Program};

pub struct Row {
    pub ours: Program,
    pub peer: Program,
    /// The most that our time may be, as a share of the peer's.
    pub target: f64,
    pub check: Check,
    /// In megabytes.
    pub memory_limit: Option<f64>,
    pub note: Option<&'static str>,
    /// It takes minutes, so it runs only on request, and once.
    pub is_long: bool,
}

pub enum Check {
    /// Both print the same numbers.
    SameNumbers,
    /// Both print the same bytes, too many to keep.
    SameListing,
    /// The peer does other work, and we print this.
    Known(String),
    /// Given our output and the peer's.
    Custom(fn(&str, &str) -> bool),
}

impl Check {
    pub fn passes(&self, ours: &str, peer: &str) -> bool {
        match self {
            Self::SameNumbers => numbers(ours).next().is_some() && numbers(ours).eq(numbers(peer)),
            Self::SameListing => ours == peer,
            Self::Known(answer) => ours == answer,
            Self::Custom(agree) => agree(ours, peer),
        }
    }
}

fn numbers(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_digit()).filter(|digits| !digits.is_empty())
}

impl Row {
    pub fn new(statement: &str, peer: Program, target: f64) -> Self {
        let (ours, check) = (primeplay(statement), Check::SameNumbers);
        Self { ours, peer, target, check, memory_limit: None, note: None, is_long: false }
    }

    fn check(self, check: Check) -> Self {
        Self { check, ..self }
    }

    pub fn known(self, answer: &str) -> Self {
        self.check(Check::Known(answer.into()))
    }

    pub fn memory(self, megabytes: f64) -> Self {
        Self { memory_limit: Some(megabytes), ..self }
    }

    fn note(self, note: &'static str) -> Self {
        Self { note: Some(note), ..self }
    }
}

pub fn primeplay(statement: &str) -> Program {
    let path = Some(env!("CARGO_BIN_EXE_primeplay").into());
    Program { label: statement.into(), path, ..Program::new("primeplay", &["-e", statement]) }
}

/// A command line whose arguments have no spaces.
pub fn peer(name: &'static str, arguments: &str) -> Program {
    Program::new(name, &arguments.split(' ').collect::<Vec<_>>())
}

fn gp(expression: &str) -> Program {
    let (label, input) = (format!("gp: {expression}"), format!("print((() -> {expression})())\n"));
    Program { label, input, ..peer("gp", "-q -f -s 500M") }
}

fn python(label: &str, script: &str) -> Program {
    // `python3` may be a shim, whose start-up is not the interpreter's.
    let finder = Program::new("python3", &["-c", "import sys; print(sys.executable)"]);
    let path = finder.run(Keep::Text).ok().map(|run| run.output.trim().into());
    Program { label: format!("CPython: {label}"), path, ..Program::new("python3", &["-c", script]) }
}

/// A Perl program with Math::Prime::Util, whose last statement has the answer.
fn mpu(program: &str) -> Program {
    let script = format!("print do {{ {program} }}");
    let label = format!("MPU: {program}");
    Program { label, ..Program::new("perl", &["-MMath::Prime::Util=:all", "-e", &script]) }
}

pub fn all() -> Vec<Row> {
    [sieving(), counting(), planning(), loops(), fractions(), arithmetic(), games(), long()]
        .into_iter()
        .flatten()
        .collect()
}

fn sieving() -> Vec<Row> {
    let sieve = |arguments| peer("primesieve", arguments);
    vec![
        Row::new("sum primes <= 2000000", sieve("2000000 -q"), 1.0).known("142913828922"),
        Row::new("primes <= 1e9", sieve("1e9 -p"), 0.5).check(Check::SameListing).memory(50.0),
        Row::new("count twin primes <= 1e10", sieve("1e10 -c2 -q"), 1.0),
        Row::new("count twin primes <= 9876543210", sieve("9876543210 -c2 -q"), 1.0),
        Row::new("count primes 1e18..1e18+1e9", sieve("1e18 -d1e9 -q"), 1.0),
        Row::new(
            "count primes 987654321987654321..987654322975308642",
            sieve("987654321987654321 987654322975308642 -q"),
            1.0,
        ),
        Row::new("primes 1e18..1e18+1000", sieve("1e18 -d1000 -p"), 0.05),
        Row::new(
            "primes 987654321987654321..987654321987655321",
            sieve("987654321987654321 -d1000 -p"),
            0.05,
        ),
    ]
}

fn counting() -> Vec<Row> {
    let primecount = |arguments| peer("primecount", arguments);
    let count = |bound| Row::new(&format!("count primes <= {bound}"), primecount(bound), 0.75);
    let sum = |bound| Row::new(&format!("sum primes <= {bound}"), primecount(bound), 1.25);
    let growth = |word| {
        let smaller = primeplay(&format!("{word} primes <= 1e15"));
        Row::new(&format!("{word} primes <= 1e16"), smaller, 5.0).memory(64.0)
    };
    vec![
        count("1e15"),
        count("987654321987654"),
        count("1e16").memory(64.0),
        count("9876543219876543").memory(64.0),
        sum("1e15").known("14692398516908006398225702366"),
        // The published sum to 1e15, less the primes that primesieve lists above this bound.
        sum("999998765432198").known("14692362770065072757622660495"),
        Row::new("nth prime 1e13", primecount("1e13 -n"), 0.75),
        Row::new("nth prime 9876543219876", primecount("9876543219876 -n"), 0.75),
        growth("count").known("279238341033925"),
        growth("sum").known("1376110854313351899159632866552"),
    ]
}

fn planning() -> Vec<Row> {
    let yardstick = |ours| Row::new(ours, peer("primecount", "1e16"), 0.5).memory(200.0);
    let growth = |ours: &str, smaller, larger| {
        let [smaller, larger] = [smaller, larger].map(|bound| ours.replace('N', bound));
        Row::new(&larger, primeplay(&smaller), 7.0).memory(200.0)
    };
    vec![
        Row::new(
            "count [p for p in primes <= 1e10 if isprime p + 2 and isprime p + 6 and isprime p + 8]",
            peer("primesieve", "1e10 -c4 -q"),
            0.5,
        ),
        Row::new(
            "count [p for p in primes <= 1e9 if isprime 2*p + 1]",
            mpu("forprimes { $c++ if is_prime(2*$_ + 1) } 1e9; $c"),
            0.03,
        ),
        Row::new(
            "count [n for n in 2..5e7 if isprime 2*n*n - 1]",
            mpu("is_prime(2*$_*$_ - 1) and $c++ for 2..5e7; $c"),
            0.1,
        ),
        Row::new(
            "count [n for n in 1e12..1e12 + 2e6 if count factor n == 2]",
            mpu("forfactored { $c++ if @_ == 2 } 10**12, 10**12 + 2*10**6; $c"),
            0.25,
        ),
        Row::new("sum [moebius(n) for n in 1..1e10]", mpu("mertens(10**10)"), 0.03)
            .check(Check::Custom(|ours, peer| ours == peer)),
        yardstick("count [p for p in primes <= 1e12 if p % 4 == 1]").known("18803924340"),
        yardstick("sum [totient(n) for n in 1..1e11]").known("3039635509283386211140"),
        growth("count [p for p in primes <= N if p % 4 == 1]", "1e12", "1e13")
            .known("173032709183"),
        growth("sum [totient(n) for n in 1..N]", "1e11", "1e12").known("303963550927059804025910"),
    ]
}

/// Against the same generator expression in CPython.
fn loops() -> Vec<Row> {
    let row = |ours, definitions: &str, generator, target| {
        let script =
            format!("from math import *\nimport functools\n{definitions}\nprint({generator})");
        Row::new(ours, python(generator, &script), target)
    };
    // Whole roots are integers here, and are added apart from the reals.
    let is_close = |ours: &str, peer: &str| match (ours.parse::<f64>(), peer.parse::<f64>()) {
        (Ok(ours), Ok(peer)) => (ours / peer - 1.0).abs() < 1e-12,
        _ => false,
    };
    vec![
        row(
            "sum [abs(n*n - 1e9) for n in 1..3e7 if n % 3 == 1]",
            "",
            "sum(abs(n*n - 10**9) for n in range(1, 3*10**7 + 1) if n % 3 == 1)",
            0.05,
        ),
        row(
            "f(x) = max(x^2 % 1000, isqrt(x)); sum [f(n) if n % 2 == 0 else 1 for n in 1..1e7]",
            "def f(x): return max(x**2 % 1000, isqrt(x))",
            "sum(f(n) if n % 2 == 0 else 1 for n in range(1, 10**7 + 1))",
            0.05,
        ),
        row(
            "count [a for a in 1..6000 for b in a..6000 if (a*a + b*b) % 1009 == 1]",
            "",
            "sum(1 for a in range(1, 6001) for b in range(a, 6001) if (a*a + b*b) % 1009 == 1)",
            0.05,
        ),
        row(
            "sum [sqrt(n) / n for n in 1..3e7]",
            "",
            "sum(sqrt(n) / n for n in range(1, 3*10**7 + 1))",
            0.07,
        )
        .check(Check::Custom(is_close)),
        row(
            "count [n for n in 1..1e7 if sum [d^2 for d in digits(n)] == 89]",
            "",
            "sum(1 for n in range(1, 10**7 + 1) if sum(int(d)**2 for d in str(n)) == 89)",
            0.05,
        ),
        row(
            "c(n) = 1 if n == 1 else 1 + c(n // 2 if n % 2 == 0 else 3*n + 1); last max [[c(n), n] for n in 1..999999]",
            "@functools.cache\ndef c(n): return 1 if n == 1 else 1 + c(n // 2 if n % 2 == 0 else 3*n + 1)",
            "max((c(n), n) for n in range(1, 10**6))[1]",
            0.25,
        ),
    ]
}

fn fractions() -> Vec<Row> {
    // Release 1.0 did these sums on reals, and exact fractions must not slow them down.
    let as_on_reals = |ours| {
        let label = "release 1.0".into();
        Row::new(ours, Program { label, ..Program::new("primeplay-previous", &["-e", ours]) }, 1.25)
    };
    let row = |ours, label, set_up: &str, target| {
        Row::new(ours, python(label, &format!("{set_up}\nprint({label})")), target)
    };
    // The sum of 2e7 dice has a mean of 7e7 and a standard deviation of 7,638.
    let is_fair = |ours: &str, peer: &str| {
        [ours, peer].iter().all(|sum| sum.parse().is_ok_and(|sum: f64| (sum - 7e7).abs() < 4e4))
    };
    vec![
        as_on_reals("sum [1/n for n in 1..1e8]"),
        as_on_reals("sum [1/p for p in primes <= 1e9]"),
        as_on_reals("sum [sqrt(n) / n for n in 1..3e7]"),
        row(
            "count [n for n in 1..2e7 if n/7 + 0.25 > n/7.5 + 100]",
            "sum(1 for n in range(1, 2*10**7 + 1) if n/7 + 0.25 > n/7.5 + 100)",
            "",
            0.15,
        ),
        row(
            "sum [random(1..6) for i in 1..2e7]",
            "sum(randint(1, 6) for i in range(2*10**7))",
            "from random import randint",
            0.1,
        )
        .check(Check::Custom(is_fair)),
        row(
            "xs = [k^2 % 9999991 for k in 1..1e5]; count [n for n in 1..1e7 if n in xs]",
            "sum(1 for n in range(1, 10**7 + 1) if n in xs)",
            "xs = {k**2 % 9999991 for k in range(1, 10**5 + 1)}",
            0.25,
        ),
    ]
}

fn arithmetic() -> Vec<Row> {
    let top_numbers = Program {
        label: "factor 2^64-2e4 ... 2^64-1".into(),
        input: (u64::MAX - 19_999..=u64::MAX).map(|n| format!("{n}\n")).collect(),
        ..Program::new("factor", &[])
    };
    // Each line is a number, a colon and the factors.
    let same_count = |ours: &str, peer: &str| ours == peer.matches(' ').count().to_string();
    let lucas_lehmer = Program {
        label: "gp: a Lucas-Lehmer loop that reduces by shifts".into(),
        ..gp("my(p = 44497, m = 2^p - 1, s = 4); \
              for(i = 3, p, s = s^2; s = bitand(s, m) + (s >> p); if(s >= m, s -= m); s -= 2); s == 0")
    };
    // gp lists the distinct primes, and these numbers have no repeated one.
    let factor =
        |n, target| Row::new(&format!("factor {n}"), gp(&format!("factor({n})[,1]")), target);
    vec![
        Row::new("sum [totient(n) for n in 2..1e6]", gp("sum(n = 2, 10^6, eulerphi(n))"), 0.5),
        Row::new("sum [count factor n for n in 2^64-2e4..2^64-1]", top_numbers, 0.5)
            .check(Check::Custom(same_count)),
        factor("2^256+1", 1.0),
        factor("2^128+1", 2.0),
        Row::new("isprime 2^44497 - 1", lucas_lehmer, 0.75)
            .check(Check::Custom(|ours, peer| (ours, peer) == ("true", "1"))),
    ]
}

fn long() -> Vec<Row> {
    const SEMIPRIME_70: &str =
        "4239035049194754098087923428095737577927463484138125854790068220132283";
    const SEMIPRIME_80: &str =
        "54014713259665290779599463401715700421935953123716415738719748605412827528192691";
    let semiprime = |n: &str, target| {
        let label = format!("factor a semiprime of {} digits", n.len());
        let ours = Program { label, ..primeplay(&format!("factor {n}")) };
        let label = "gp: factor the one of 70 digits".into();
        let peer = Program { label, ..gp(&format!("factor({SEMIPRIME_70})[,1]")) };
        Row { ours, ..Row::new("", peer, target) }
    };
    let wide = |word, bound, target| {
        let below = primeplay(&format!("{word} primes <= 2^64 - 1e7"));
        Row::new(&format!("{word} primes <= {bound}"), below, target)
    };
    let rows = [
        semiprime(SEMIPRIME_70, 0.2),
        semiprime(SEMIPRIME_80, 1.5).memory(500.0).known(
            "873927407270429458442317214822778434819 * 61806864975629370273568487842154772870289",
        ),
        // The totals at 2^64, and the primes that gp lists beyond it.
        wide("count", "2^64 + 1e7", 1.5).known("425656284035442864"),
        wide("sum", "2^64 + 1e7", 1.5).known("3879578600676113138139075823454424929"),
        wide("count", "1e20", 5.0).known("2220819602560918840").memory(500.0),
    ];
    rows.into_iter().map(|row| Row { is_long: true, ..row }).collect()
}

fn games() -> Vec<Row> {
    let pig_loop = python("a plain loop of 5e4 games", include_str!("pig.py"));
    vec![
        Row::new("odds optimal vs hold 20", peer("primecount", "1e13"), 0.5)
            .known("optimal wins 57.1498% moving first and 50.8342% moving second."),
        Row::new("simulate 5e6 hold 20 vs hold 25", pig_loop, 1.0)
            .check(Check::Custom(|ours, peer| is_likely(ours) && is_likely(peer)))
            .note("we play 100 times as many games as the peer. Both are held to the exact odds."),
    ]
}

/// Whether `hold 20 wins W of N games` is within five standard deviations of the exact chance.
fn is_likely(report: &str) -> bool {
    const CHANCE: f64 = 0.520_033_915_842;
    let counts: Vec<f64> = numbers(report).filter_map(|digits| digits.parse().ok()).collect();
    let [_, wins, games, ..] = counts[..] else { return false };
    games > 0.0 && (wins - games * CHANCE).abs() < 5.0 * (games * CHANCE * (1.0 - CHANCE)).sqrt()
}

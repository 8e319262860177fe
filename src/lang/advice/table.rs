//! What people bring from PARI/GP, sympy, Python, Mathematica, calculators and plain English, and
//! how it is written here. Of two rows that match at one place, the earlier is tried first.
//!
//! A capital is a hole for the user's own text:
//!
//! | | |
//! |---|---|
//! | `K`, `L` | a number |
//! | `R` | a number with a decimal point |
//! | `M`, `N` | a name |
//! | `T`, `U` | a number, a name, a call or a bracket |
//! | `A`, `B`, `C` | arithmetic |
//! | `W` | arithmetic, or a word that gives a number |
//! | `X`, `Y`, `Z` | any expression |
//! | `S` | anything, commas included |
//!
//! `a|b` is either name, in any letter case and with any underscores. The parentheses of a call also
//! match brackets and braces. In our spelling, `k` is a name that the statement does not use, and
//! parentheses are added where they are needed. In a note, `$` is the name that was typed.

use crate::app::session::GameKind::{self, Cannon, Pig, Primes};

pub struct Row {
    pub theirs: &'static str,
    pub ours: Option<&'static str>,
    pub note: Option<&'static str>,
    pub scope: Scope,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    Anywhere,
    /// The whole statement.
    Alone,
    /// The whole statement, while the prompt shows this game.
    During(GameKind),
}

const fn row(theirs: &'static str, ours: &'static str) -> Row {
    Row { theirs, ours: Some(ours), note: None, scope: Scope::Anywhere }
}

/// For what has no spelling here, or more than one.
const fn note(theirs: &'static str, note: &'static str) -> Row {
    Row { theirs, ours: None, note: Some(note), scope: Scope::Anywhere }
}

impl Row {
    const fn but(self, note: &'static str) -> Self {
        Self { note: Some(note), ..self }
    }

    const fn alone(self) -> Self {
        Self { scope: Scope::Alone, ..self }
    }

    const fn during(self, game: GameKind) -> Self {
        Self { scope: Scope::During(game), ..self }
    }
}

pub static TABLE: [&[Row]; 7] =
    [PLAYERS, STATEMENTS, PRIMES, NUMBERS, SEQUENCES, OPERATORS, ENGLISH];

const INEXACT: &str = "a quotient of logarithms may miss a whole number by its last digit";

static PRIMES: &[Row] = &[
    row("factorint|factorinteger|factorize|factorise|ifactor|ifactors(X)", "factor X"),
    row("primefactorization|primefactorisation|factorization|factorisation(X)", "factor X"),
    row("primefactors|primedivisors(X)", "unique(factor X)").but("`factor` alone keeps repeats"),
    row("factors(X)", "factor X").but("for all that divide a number, write `divisors`"),
    row("primepi|pi|π|countprimes|primecount(X)", "count primes <= X"),
    row("nextprime(X)", "next prime X").but("unlike PARI/GP's, it never gives the number itself"),
    row("prevprime|previousprime(X)", "prev prime X"),
    row("precprime(X)", "prev prime(X + 1)"),
    row("prime|nthprime|ithprime(X)", "nth prime X"),
    row("is_prime|primeq|ispseudoprime|isprobableprime(X)", "isprime X"),
    row("compositeq|iscomposite(X)", "X > 1 and not isprime X"),
    row("primerange(X)", "primes < X"),
    row("primerange(X, Y)", "primes X..Y - 1"),
    row("primes(X, Y)", "primes X..Y"),
    row("primes K L", "primes K..L"),
    row("primes K, L", "primes K..L"),
    row("sieve|primesupto|eratosthenes(X)", "primes <= X"),
    row("primorial(X)", "product first X primes")
        .but("for the primes up to N, write `product primes <= N`"),
    row("phi|φ|ϕ|eulerphi|eulertotient(X)", "totient(X)"),
    row("mu|μ|moebiusmu|mobiusmu(X)", "moebius(X)"),
    row("numdiv|divisorcount|numberofdivisors|tau|τ(X)", "count divisors X"),
    row("sigma|σ|divisorsigma|divisorsum|sumdivisors(X)", "sum divisors X"),
    row("divisorsigma[Y, X]", "sum [k^Y for k in divisors X]"),
    row("sigma|divisorsigma(X, Y)", "sum [k^Y for k in divisors X]"),
    row("properdivisors(X)", "[k for k in divisors X if k < X]"),
    row("sumdiv(X, N, Y)", "sum [Y for N in divisors X]"),
    row("len|length(factorint|factorinteger(X))", "count unique(factor X)"),
    row("omega|primenu(X)", "count unique(factor X)"),
    row("bigomega|primeomega(X)", "count factor X"),
    row("issquarefree|squarefreeq(X)", "moebius(X) != 0"),
    row("coprimeq|coprime(X, Y)", "gcd(X, Y) == 1"),
    row(
        "valuation|integerexponent(X, Y)",
        "count [k for k in 1..ln(X) / ln(Y) + 1 if X % Y^k == 0]",
    ),
    row("forprime(N = X, Y, print(Z))", "[Z for N in primes X..Y]"),
];

static NUMBERS: &[Row] = &[
    row("pow|powermod|modpow|modexp(X, Y, Z)", "powmod(X, Y, Z)"),
    row("pow|power(X, Y)", "X^Y"),
    row("modinverse|modinv|modularinverse|invmod|inversemod|invert(X, Y)", "powmod(X, -1, Y)"),
    row("1 / mod(X, Y)", "powmod(X, -1, Y)"),
    row("mod(X, Y)^T^U", "powmod(X, T^U, Y)"),
    row("mod(X, Y)^T", "powmod(X, T, Y)"),
    row("mod(X, Y)^-T", "powmod(X, -T, Y)"),
    row("mod(X, Y)", "X % Y").but("that is a plain number, so put `%` after any arithmetic"),
    row("lift(X)", "X"),
    row("divmod|divrem|quotientremainder(X, Y)", "[X // Y, X % Y]"),
    row("quotient|floordiv(X, Y)", "X // Y"),
    row("divisible(X, Y)", "X % Y == 0"),
    row("evenq|iseven(X)", "X % 2 == 0"),
    row("oddq|isodd(X)", "X % 2 == 1"),
    row("igcd|hcf|gcf(S)", "gcd(S)"),
    row("ilcm(S)", "lcm(S)"),
    row("fact|fac(X)", "factorial(X)"),
    row("factorial2(X)", "product [X - 2 * k for k in 0..(X - 1) // 2]"),
    row("comb|choose|ncr|binom|nchoosek|combin(X, Y)", "binomial(X, Y)"),
    row("perm|npr|permut(X, Y)", "binomial(X, Y) * factorial(Y)"),
    row("catalan|catalannumber(X)", "binomial(2 * X, X) // (X + 1)"),
    row("sqrtint|integersqrt(X)", "isqrt(X)"),
    row("sqrtnint|integernthroot(X, Y)", "iroot(X, Y)"),
    row("issquare(X)", "isqrt(X)^2 == X"),
    row("sqr|square(X)", "X^2"),
    row("cbrt|cuberoot(X)", "X^(1/3)").but("`iroot(N, 3)` is exact, and rounds down"),
    row("sqrtn|root|nthroot|surd(X, Y)", "X^(1 / Y)")
        .but("`iroot(N, K)` is exact, and rounds down"),
    row("hypot(X, Y)", "sqrt(X^2 + Y^2)"),
    row("log(X)", "ln(X)").but("for base 10, divide by `ln(10)`"),
    row("log[Y, X]", "ln(X) / ln(Y)").but(INEXACT),
    row("log(X, Y)", "ln(X) / ln(Y)").but(INEXACT),
    row("log10(X)", "ln(X) / ln(10)").but(INEXACT),
    row("log2(X)", "ln(X) / ln(2)").but(INEXACT),
    row("exp2(X)", "2^X"),
    row("arctan(X)", "atan(X)"),
    row("asin|arcsin(X)", "2 * atan(X / (1 + sqrt(1 - X^2)))"),
    row("acos|arccos(X)", "pi / 2 - 2 * atan(X / (1 + sqrt(1 - X^2)))"),
    row("cot|cotan(X)", "1 / tan(X)"),
    row("sec(X)", "1 / cos(X)"),
    row("csc|cosec(X)", "1 / sin(X)"),
    row("sinh(X)", "(exp(X) - exp(-X)) / 2"),
    row("cosh(X)", "(exp(X) + exp(-X)) / 2"),
    row("tanh(X)", "1 - 2 / (exp(2 * X) + 1)"),
    row("radians(X)", "X * pi / 180"),
    row("degrees(X)", "X * 180 / pi"),
    row("sin K", "sin(K°)").but("for radians, leave out the `°`"),
    row("cos K", "cos(K°)").but("for radians, leave out the `°`"),
    row("tan K", "tan(K°)").but("for radians, leave out the `°`"),
    row("fabs(X)", "abs(X)"),
    row("ceiling(X)", "ceil(X)"),
    row("int|trunc|truncate|integerpart(X)", "floor(X)")
        .but("below zero, `ceil` rounds towards zero"),
    row("frac(X)", "X - floor(X)"),
    row("sign|sgn|signum(X)", "1 if X > 0 else -1 if X < 0 else 0"),
    row("len(str(X))", "count digits(X)"),
    row("integerlength|numdigits(X)", "count digits(X)"),
    row("map(int, str(X))", "digits(X)"),
    row("integerdigits(X)", "digits(X)"),
    row("sumdigits|digitsum(X)", "sum digits(X)"),
    note("str(S)", "a number does not become text; `digits(N)` gives its digits"),
    note("fib|fibonacci(S)", "define it first: `$(n) = n if n < 2 else $(n - 1) + $(n - 2)`"),
    note("lucas|lucasl(S)", "define it first: `$(n) = 2 - n if n < 2 else $(n - 1) + $(n - 2)`"),
    note(
        "random|rand|randint|randprime(S)",
        "only the games draw random numbers; `simulate` plays many",
    ),
    note(
        "atan2|atanh|asinh|acosh|expm1|gcdex|gcdext(S)",
        "`help functions` lists those that there are",
    ),
    note(
        "e",
        "for Euler's number write `exp(1)`, and for its powers `exp(X)`; or give `$` a value first",
    ),
    note("phi", "the golden ratio is `(1 + sqrt(5)) / 2`, and Euler's function is `totient(N)`"),
    note("inf|infinity|oo|nan", "every number is finite; `primes` with no upper bound is endless"),
    note("_", "the last number shown is `ans`"),
];

const FROM_ONE: &str = "positions count from 1, so Python's `xs[i]` is `xs[i + 1]`";

static SEQUENCES: &[Row] = &[
    row("len|length|size(X)", "count(X)"),
    row("total|vecsum|fsum(X)", "sum(X)"),
    row("prod|vecprod(X)", "product(X)"),
    row("vecmax|maximum(X)", "max(X)"),
    row("vecmin|minimum(X)", "min(X)"),
    row("mean|average|avg(X)", "sum(X) / count(X)"),
    row("sorted(X)[K]", "sort(X)[K + 1]").but("positions count from 1"),
    row("sorted|vecsort(X)", "sort(X)"),
    row("set|distinct|deleteduplicates(X)", "unique(X)"),
    row("union(X)", "sort(unique(X))"),
    row("list|tuple|vec(X)", "X"),
    row("reversed|reverse|vecrev(T)", "[T[-k] for k in 1..count(T)]"),
    row("range[X]", "1..X"),
    row("range[X, Y]", "X..Y"),
    row("range[X, Y, R]", "[X + R * k for k in 0..(Y - X) / R + 1e-9]"),
    row("range(len(X))", "0..count(X) - 1").but(FROM_ONE),
    row("range(Y, len(X))", "Y..count(X) - 1").but(FROM_ONE),
    row("range[X, Y, Z]", "[X + Z * k for k in 0..(Y - X) / Z]"),
    row("range|xrange|arange(X)", "0..X - 1"),
    row("range|xrange|arange(X, Y)", "X..Y - 1"),
    row("range|xrange|arange(X, Y, Z)", "[X + Z * k for k in 0..ceil((Y - X) / Z) - 1]"),
    note(
        "primes A..B step|by",
        "to keep some of the primes, write `[p for p in primes 3..100 if p % 4 == 1]`",
    ),
    row("A..B step|by R", "[A + R * k for k in 0..(B - A) / R + 1e-9]"),
    row("A..B step|by C", "[A + C * k for k in 0..(B - A) / C]"),
    row("plot(X, (N, Y, Z))", "plot [[N, X] for k in 0..200 for N in [Y + (Z - Y) * k / 200]]")
        .alone(),
    row("listplot|listlineplot|scatter(X)", "plot X").alone(),
    row("vector(X, N, Y)", "[Y for N in 1..X]"),
    row("table(X, (N, Y))", "[X for N in 1..Y]"),
    row("table(X, (N, Y, Z))", "[X for N in Y..Z]"),
    row("sum|summation(X, (N, Y, Z))", "sum [X for N in Y..Z]"),
    row("product(X, (N, Y, Z))", "product [X for N in Y..Z]"),
    row("sum(N = X, Y, Z)", "sum [Z for N in X..Y]"),
    row("prod(N = X, Y, Z)", "product [Z for N in X..Y]"),
    row("map(lambda N: X, Y)", "[X for N in Y]"),
    row("filter(lambda N: X, Y)", "[N for N in Y if X]"),
    row("map|apply(N, X)", "[N(k) for k in X]"),
    row("filter|select(isprime, X)", "[k for k in X if isprime k]"),
    row("select[X, N]", "[k for k in X if N(k)]"),
    row("filter|select(N, X)", "[k for k in X if N(k)]"),
    row("[X | N <- Y]", "[X for N in Y]"),
    row("[X | N <- Y, Z]", "[X for N in Y if Z]"),
    row("(X for S)", "([X for S])"),
    row("{X for S}", "unique([X for S])"),
    row("{S}", "[S]"),
    row("A in X", "any [k == A for k in X]"),
    row("A not in X", "all [k != A for k in X]"),
    note("[X : S]", "a part is `xs[2..5]`: positions count from 1, and both ends are included"),
    note("[: S]", "the first five items are `xs[1..5]` or `first 5 xs`"),
    note("[X :]", "the items from the second on are `xs[2..-1]`"),
];

static OPERATORS: &[Row] = &[
    row("A ≡ B (mod C)", "(A - B) % C == 0"),
    row("A == B (mod C)", "(A - B) % C == 0"),
    row("A ≡ B mod C", "(A - B) % C == 0"),
    row("A == B mod C", "(A - B) % C == 0"),
    row("1 / T mod|modulo B", "powmod(T, -1, B)"),
    row("A mod T + B mod U", "A % T + B % U"),
    row("W mod|modulo 1e9 + 7", "W % (1e9 + 7)"),
    row("W mod|modulo K^L + U", "W % (K^L + U)"),
    row("W mod|modulo K^L - U", "W % (K^L - U)"),
    row("W mod|modulo T^U", "W % T^U"),
    row("W mod|modulo T", "W % T"),
    row("K (mod B)", "K % B"),
    row("K^L (mod B)", "K^L % B"),
    row("div", "//"),
    row("\\", "//"),
    row("T choose|ncr U", "binomial(T, U)"),
    row("A << B", "A * 2^B"),
    row("A >> B", "A // 2^B"),
    row("K % of A", "K * A / 100"),
    note("T!!", "the double factorial of 9 is `product [9 - 2*k for k in 0..4]`"),
    row("T!", "factorial(T)"),
    row("√T", "sqrt(T)"),
    row("|A|", "abs(A)"),
    row("if(X, Y, Z)", "Y if X else Z"),
    row("if X then Y else Z", "Y if X else Z"),
    note("? X :", "a conditional is written `1 if n < 2 else n`"),
    row("!", "not "),
    row("&&", " and "),
    row("||", " or "),
    note("&", "`and` joins two conditions; there are no operators on bits"),
    note("|", "`or` joins two conditions, and `n % d == 0` says that d divides n"),
    row("<>", "!="),
    row("~=", "!="),
    row("===", "=="),
    row("=<", "<="),
    row("=>", ">="),
    row("—", "-"),
    row("math|sympy|numpy|np|sp|gmpy2|ntheory.", ""),
];

static STATEMENTS: &[Row] = &[
    row("def N(S): return X", "N(S) = X").alone(),
    row("N = lambda S: X", "N(S) = X").alone(),
    note("def|function|fn S", "a definition is one line, as in `f(n) = n^2 + 1`").alone(),
    note("N[S] := X", "a definition is written `f(n) = n^2 + 1`").alone(),
    row(":=", "="),
    row("let|var|const|set N = X", "N = X").alone(),
    row("N += X", "N = N + X").alone(),
    row("N -= X", "N = N - X").alone(),
    row("N *= X", "N = N * X").alone(),
    row("N /= X", "N = N / X").alone(),
    row("N++", "N = N + 1").alone(),
    row("print(S)", "print S").alone(),
    row("println|echo|puts|disp(S)", "print S").alone(),
    row("for(N = X, Y, print(Z))", "[Z for N in X..Y]"),
    row("for N in X: print(Y)", "[Y for N in X]").alone(),
    note("for|while|do|repeat S", "there is no loop statement: write a comprehension, as in `[n^2 for n in 1..5]`, or a function that calls itself").alone(),
    note("import S", "nothing needs importing; `help` lists the words").alone(),
    note("from S import Z", "nothing needs importing; `help` lists the words").alone(),
    row("?", "help").alone(),
    row("? S", "help S").alone(),
    row("man S", "help S").alone(),
    row("commands|menu|info", "help").alone(),
    row("q|bye|logout", "quit").alone(),
    row("quit|exit()", "quit").alone(),
    row(":q|quit", "quit").alone(),
    row("\\q", "quit").alone(),
    row("vars|variables|ls|who|whos|score|scores|stats", "status").alone(),
    note("clear|cls|clc", "Ctrl-L clears the screen, and `reset` forgets the variables and the games").alone(),
];

const ROLL_OR_HOLD: &str = "`r` rolls again, and `h` holds";
const ONE_MOVE: &str = "make one move at a time: `r` rolls again, and `h` holds";

static PLAYERS: &[Row] = &[
    row("rules|instructions", "help pig").during(Pig),
    row("rules|instructions", "help cannon").during(Cannon),
    row("rules|instructions", "help prime game").during(Primes),
    row("rules|instructions|games", "help games").alone(),
    row("pig", "play pig").alone(),
    row("cannon|canon", "play cannon").alone(),
    row("play prime|primes K", "play primes to K").alone(),
    row("play prime|primes game", "play primes").alone(),
    row("t|pick|choose|remove K", "take K").during(Primes),
    row("take(X)", "take X").during(Primes),
    row("plot cannon", "plot").alone(),
    row("plot pig", "plot optimal").alone(),
    row("start S", "play S").alone(),
    note("rr|rrr|rrrr|rrrrr|hh|rh|rrh|rrrh", ONE_MOVE).alone(),
    note("r|h|roll S", ONE_MOVE).during(Pig),
    note("r r|h", ONE_MOVE).alone(),
    note("y|n|yes|no|go|again|continue|more|throw", ROLL_OR_HOLD).during(Pig),
    row("bank|stay|stand|stick|keep|pass", "hold").during(Pig),
    row("resign|forfeit|surrender|concede", "stop").alone(),
    row("give up", "stop").alone(),
    note("restart|replay|rematch|again|start", "`play` starts a game: see `help games`").alone(),
    note("new game", "`play` starts a game: see `help games`").alone(),
    note("undo", "a move cannot be taken back; `review` looks back on the game").alone(),
    row("hold at|on", "hold"),
    row("hold if|once|whenever", "hold when"),
    row("odds K vs L", "odds hold K vs hold L").alone(),
    row("vs K", "vs hold K"),
    row("vs.", "vs "),
    row("versus|against|v", "vs"),
    row("K L", "fire K L").during(Cannon),
    row("K, L", "fire K L").during(Cannon),
    row("K L kg", "fire K L").during(Cannon),
    row("K° S", "fire K° S").during(Cannon),
    row("f S", "fire S").during(Cannon),
    row("shoot|shot|launch", "fire").alone(),
    row("shoot|shot|launch S", "fire S").alone(),
    row("fire(X, Y)", "fire X Y").alone(),
    row("fire at K L", "fire K L").alone(),
    row("fire angle K powder L", "fire K L").alone(),
    row("angle K powder L", "fire K L").alone(),
    row("K degrees|degree|deg", "K°"),
];

static ENGLISH: &[Row] = &[
    row("K th|st|nd|rd prime number", "nth prime K"),
    row("K th|st|nd|rd prime", "nth prime K"),
    row("N-th prime", "nth prime N"),
    row("primes between A and B", "primes A..B").but("both ends are included"),
    row("primes up to", "primes <="),
    row("primes upto|to|until|through", "primes <="),
    row("primes less|smaller than", "primes <"),
    row("primes below|under|before", "primes <"),
    row("primes greater|more|larger than", "primes >"),
    row("primes above|over|after", "primes >"),
    row("primes from A to B", "primes A..B"),
    row("primes from", "primes >="),
    row("primes in", "primes"),
    row("prime numbers", "primes"),
    row("prime after|before", "prime"),
    row("previous prime", "prev prime"),
    row("is A prime", "isprime A"),
    row("is A a prime", "isprime A"),
    row("A is prime", "isprime A"),
    row("is prime", "isprime"),
    row("prime factors|factorization|factorisation of", "factor"),
    row("factors of", "divisors").but("for the prime factors, write `factor`"),
    row("factorize|factorise|factorint A", "factor A"),
    row("divisors of", "divisors"),
    row("sum of", "sum"),
    row("product of", "product"),
    row("number of", "count"),
    row("how many", "count"),
    row("square root of T", "sqrt(T)"),
    row("from A to B", "A..B"),
    row("A to B", "A..B"),
    row("K million", "K * 10^6"),
    row("K billion", "K * 10^9"),
    row("what is", ""),
    row("the", ""),
];

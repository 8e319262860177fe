//! What people bring from PARI/GP, sympy, Python, Mathematica, calculators and plain English, and
//! how it is written here. Of two rows that match at one place, the earlier is tried first.
//!
//! A capital is a hole for the user's own text:
//!
//! | | |
//! |---|---|
//! | `K`, `L` | a number |
//! | `M`, `N` | a name |
//! | `T` | a number, a name, a call or a bracket |
//! | `U`, `V` | arithmetic with no spaces in it |
//! | `A`, `B`, `C` | arithmetic |
//! | `W` | arithmetic, which may end in a word that gives a number |
//! | `X`, `Y`, `Z` | any expression |
//! | `S` | anything, commas included |
//! | `E` | nothing: the expression has to end here |
//!
//! `a|b` is either name, in any letter case and with any underscores. The parentheses of a call also
//! match brackets and braces. In our spelling, `k` is a name that the statement does not use, and
//! parentheses are added where they are needed. In a note, `$` is the name that was typed.

const PIG: &str = "pig";
const CANNON: &str = "cannon";
const PRIME_GAME: &str = "primes";

/// A test of the values in a row's holes, in the order typed. What is not a literal is NaN.
type Test = fn(&[f64]) -> bool;

pub struct Row {
    pub theirs: &'static str,
    pub ours: Option<&'static str>,
    pub note: Option<&'static str>,
    pub scope: Scope,
    pub holds: Test,
    /// Whether a later row states the general rule.
    pub is_special_case: bool,
    /// Whether their function drops the sign of its first argument, where ours refuses it.
    pub ignores_sign: bool,
    /// Whether a division or a negative power stands for a modular inverse.
    pub is_modular: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    Anywhere,
    /// The whole statement.
    Alone,
    /// The whole statement, while the prompt shows this game.
    During(&'static str),
}

const fn row(theirs: &'static str, ours: &'static str) -> Row {
    Row {
        theirs,
        ours: Some(ours),
        note: None,
        scope: Scope::Anywhere,
        holds: |_| true,
        is_special_case: false,
        ignores_sign: false,
        is_modular: false,
    }
}

/// A row for what has no spelling here, or more than one.
const fn note(theirs: &'static str, note: &'static str) -> Row {
    Row { ours: None, ..row(theirs, "").but(note) }
}

const fn modular(theirs: &'static str, ours: &'static str) -> Row {
    Row { is_modular: true, ..row(theirs, ours) }
}

/// A row for a function of a positive integer, which elsewhere takes a negative one too.
const fn unsigned(theirs: &'static str, ours: &'static str) -> Row {
    Row { ignores_sign: true, ..row(theirs, ours).only(positive) }
}

impl Row {
    /// Outside this domain our spelling would be refused, or wrong.
    const fn only(self, holds: Test) -> Self {
        Self { holds, ..self }
    }

    /// Marks a special case, which comes before the general row.
    const fn when(self, holds: Test) -> Self {
        Self { is_special_case: true, ..self.only(holds) }
    }

    const fn but(self, note: &'static str) -> Self {
        Self { note: Some(note), ..self }
    }

    const fn alone(self) -> Self {
        Self { scope: Scope::Alone, ..self }
    }

    const fn during(self, game: &'static str) -> Self {
        Self { scope: Scope::During(game), ..self }
    }
}

pub static TABLE: [&[Row]; 7] =
    [PLAYERS, STATEMENTS, PRIMES, NUMBERS, SEQUENCES, OPERATORS, ENGLISH];

fn positive(values: &[f64]) -> bool {
    values[0].is_nan() || values[0] >= 1.0
}

fn has_fraction(values: &[f64]) -> bool {
    values.iter().any(|value| value.fract().abs() > 0.0)
}

const IN_DEGREES: &str = "for radians, leave out the `°`";

static PRIMES: &[Row] = &[
    row("factorint|factorinteger|factorize|factorise|ifactor|ifactors(X)", "factor X")
        .only(positive),
    row("primefactorization|primefactorisation|factorization|factorisation(X)", "factor X")
        .only(positive),
    unsigned("primefactors|primedivisors(X)", "unique(factor X)")
        .but("`factor` alone keeps repeats"),
    row("factors(X)", "factor X")
        .but("for all that divide a number, write `divisors`")
        .only(positive),
    row("primepi|pi|π|countprimes|primecount(X)", "count primes <= X"),
    row("nextprime(X)", "next prime X").but("unlike PARI/GP's, it never gives the number itself"),
    row("prevprime|previousprime(X)", "prev prime X"),
    row("precprime(X)", "prev prime(X + 1)").only(|it| positive(&[it[0] - 1.0])),
    row("prime|nthprime|ithprime(X)", "nth prime X").only(positive),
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
    unsigned("phi|φ|ϕ|eulerphi|eulertotient(X)", "totient(X)"),
    unsigned("mu|μ|moebiusmu|mobiusmu(X)", "moebius(X)"),
    unsigned("numdiv|divisorcount|numberofdivisors|tau|τ(X)", "count divisors X"),
    unsigned("sigma|σ|divisorsigma|divisorsum|sumdivisors(X)", "sum divisors X"),
    row("divisorsigma[Y, X]", "sum [k^Y for k in divisors X]").only(|it| positive(&it[1..])),
    unsigned("sigma|divisorsigma(X, Y)", "sum [k^Y for k in divisors X]"),
    unsigned("properdivisors(X)", "[k for k in divisors X if k < X]"),
    unsigned("sumdiv(X, N, Y)", "sum [Y for N in divisors X]"),
    row("len|length(factorint|factorinteger(X))", "count unique(factor X)").only(positive),
    unsigned("omega|primenu(X)", "count unique(factor X)"),
    unsigned("bigomega|primeomega(X)", "count factor X"),
    unsigned("issquarefree|squarefreeq(X)", "moebius(X) != 0"),
    row("coprimeq|coprime(X, Y)", "gcd(X, Y) == 1"),
    row("integerexponent(X, Y)", "valuation(X, Y)").only(|it| it[0] != 0.0),
    row("forprime(N = X, Y, print(Z))", "[Z for N in primes X..Y]"),
];

static NUMBERS: &[Row] = &[
    row("pow|powermod|modpow|modexp(X, Y, Z)", "powmod(X, Y, Z)"),
    row("pow|power(X, Y)", "X^Y"),
    row("modinverse|modinv|modularinverse|invmod|inversemod|invert(X, Y)", "powmod(X, -1, Y)"),
    modular("mod(X, Y)", "X % Y"),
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
    row("issquare(X)", "isqrt(X)^2 == X").when(|it| it[0] >= 0.0),
    row("issquare(X)", "isqrt(abs(X))^2 == X"),
    row("sqr|square(X)", "X^2"),
    row("cbrt|cuberoot(X)", "X^(1/3)"),
    row("sqrtn|root|nthroot|surd(X, Y)", "X^(1 / Y)"),
    row("hypot(X, Y)", "sqrt(X^2 + Y^2)"),
    row("log[Y, X]", "log(X, Y)"),
    row("log10(X)", "log(X, 10)"),
    row("log2(X)", "log(X, 2)"),
    row("logintegral(X)", "li(X)"),
    row("numer(X)", "numerator(X)"),
    row("denom(X)", "denominator(X)"),
    row("exp2(X)", "2^X"),
    row("arctan(X)", "atan(X)"),
    row("arcsin(X)", "asin(X)"),
    row("arccos(X)", "acos(X)"),
    row("cot|cotan(X)", "1 / tan(X)"),
    row("sec(X)", "1 / cos(X)"),
    row("csc|cosec(X)", "1 / sin(X)"),
    row("sinh(X)", "(exp(X) - exp(-X)) / 2"),
    row("cosh(X)", "(exp(X) + exp(-X)) / 2"),
    row("tanh(X)", "1 - 2 / (exp(2 * X) + 1)"),
    row("radians(X)", "X * pi / 180"),
    row("degrees(X)", "X * 180 / pi"),
    row("sin V", "sin(V°)").but(IN_DEGREES).when(|it| it[0].is_finite()),
    row("cos V", "cos(V°)").but(IN_DEGREES).when(|it| it[0].is_finite()),
    row("tan V", "tan(V°)").but(IN_DEGREES).when(|it| it[0].is_finite()),
    row("fabs(X)", "abs(X)"),
    row("ceiling(X)", "ceil(X)"),
    row("int|trunc|truncate|integerpart(X)", "floor(X)").when(|it| it[0] >= 0.0),
    row("int|trunc|truncate|integerpart(X)", "ceil(X)").when(|it| it[0] < 0.0),
    row("int|trunc|truncate|integerpart(sqrt(X))", "floor(sqrt(X))").when(|_| true),
    row("int|trunc|truncate|integerpart(X)", "floor(X) if X >= 0 else ceil(X)"),
    row("frac(X)", "X - floor(X)"),
    row("sign|sgn|signum(X)", "1 if X > 0 else -1 if X < 0 else 0"),
    row("len(str(X))", "count digits(X)").only(|it| positive(&[it[0] + 1.0])),
    unsigned("integerlength|numdigits(X)", "count digits(X)"),
    row("map(int, str(X))", "digits(X)"),
    unsigned("integerdigits(X)", "digits(X)").only(|_| true),
    unsigned("sumdigits|digitsum(X)", "sum digits(X)").only(|_| true),
    note("str(S)", "a number does not become text; `digits(N)` gives its digits"),
    note("fib|fibonacci(S)", "define it first: `$(n) = n if n < 2 else $(n - 1) + $(n - 2)`"),
    note("lucas|lucasl(S)", "define it first: `$(n) = 2 - n if n < 2 else $(n - 1) + $(n - 2)`"),
    row("integerdigits(X, Y)", "digits(X, Y)").only(|it| positive(&[it[0] + 1.0])),
    row("fromdigits(S)", "undigits(S)"),
    note(
        "randint|randominteger|randrange|rand|choice|randomchoice(S)",
        "`random(1..6)` rolls a die, and `random(xs)` picks an item",
    ),
    note("randprime|randomprime(S)", "`random(primes 100..999)` picks a prime"),
    note(
        "atan2|atanh|asinh|acosh|expm1|gcdex|gcdext(S)",
        "`help functions` lists those that there are",
    ),
    note(
        "e",
        "for Euler's number write `exp(1)`, and for its powers `exp(X)`; or give `$` a value first",
    ),
    note("phi", "the golden ratio is `(1 + sqrt(5)) / 2`, and Euler's function is `totient(N)`"),
    note("inf|infinity|oo|nan", "every number is finite; `1..` and `primes` are endless"),
    note("_", "the last number shown is `ans`"),
];

static SEQUENCES: &[Row] = &[
    row("len|length|size(X)", "count(X)"),
    row("total|vecsum|fsum(X)", "sum(X)"),
    row("prod|vecprod(X)", "product(X)"),
    row("vecmax|maximum(X)", "max(X)"),
    row("vecmin|minimum(X)", "min(X)"),
    row("mean|average|avg(X)", "sum(X) / count(X)"),
    row("sorted(X)[K]", "sort(X)[K + 1]").but("positions count from 1").when(|_| true),
    row("sorted(X)[-K]", "sort(X)[-K]").when(|_| true),
    row("sorted(X)[Y]", "sort(X)[Y % count(X) + 1]").but("positions count from 1"),
    row("sorted|vecsort(X)", "sort(X)"),
    row("set|distinct|deleteduplicates(X)", "unique(X)"),
    row("union(X)", "sort(unique(X))"),
    row("list|tuple|vec(X)", "X"),
    row("reversed|vecrev(X)", "reverse(X)"),
    row("counter|counts(X)", "tally(X)"),
    row("concat|chain(S)", "join(S)"),
    row("range[X]", "1..X"),
    row("range[X, Y]", "[X + k for k in 0..Y - X]").when(|it| has_fraction(&it[..1])),
    row("range[X, Y]", "X..Y"),
    row("range[X, Y, Z]", "[X + Z * k for k in 0..(Y - X) / Z]"),
    row("arange(X)", "0..ceil(X) - 1").when(has_fraction),
    row("arange(X, Y)", "[X + k for k in 0..ceil(Y - X) - 1]").when(has_fraction),
    row("range|xrange|arange(X)", "0..X - 1"),
    row("range|xrange|arange(X, Y)", "X..Y - 1"),
    row("range|xrange|arange(X, Y, Z)", "[X + Z * k for k in 0..ceil((Y - X) / Z) - 1]"),
    note(
        "primes A..B step|by",
        "to keep some of the primes, write `[p for p in primes 3..100 if p % 4 == 1]`",
    ),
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
    note("[X : S]", "a part is `xs[2..5]`: positions count from 1, and both ends are included"),
    note("[: S]", "the first five items are `xs[1..5]` or `first 5 xs`"),
    note("[X :]", "the items from the second on are `xs[2..-1]`"),
];

static OPERATORS: &[Row] = &[
    modular("A ≡ B (mod C)", "(A - B) % C == 0"),
    modular("A == B (mod C)", "(A - B) % C == 0"),
    modular("A ≡ B mod C", "(A - B) % C == 0"),
    modular("A == B mod C", "(A - B) % C == 0"),
    modular("A mod U + B mod V", "A % U + B % V"),
    modular("W mod|modulo 1e9 + K", "W % (1e9 + K)"),
    modular("W mod|modulo K^L + T", "W % (K^L + T)"),
    modular("W mod|modulo K^L - T", "W % (K^L - T)"),
    modular("W mod|modulo U^V", "W % U^V"),
    modular("W mod|modulo V", "W % V"),
    modular("W (mod B)", "W % B"),
    row("div", "//"),
    row("\\", "//"),
    row("U choose|ncr V", "binomial(U, V)"),
    row("A << B", "A * 2^B"),
    row("A >> B", "A // 2^B"),
    row("T % of V", "T * V / 100"),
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
    row("rules|instructions", "help pig").during(PIG),
    row("rules|instructions", "help cannon").during(CANNON),
    row("rules|instructions", "help prime game").during(PRIME_GAME),
    row("rules|instructions|games", "help games").alone(),
    row("pig", "play pig").alone(),
    row("cannon|canon", "play cannon").alone(),
    row("play prime|primes K", "play primes to K").alone(),
    row("play prime|primes K second", "play primes to K second").alone(),
    row("play prime|primes first", "play primes").alone(),
    row("play prime|primes to K first", "play primes to K").alone(),
    row("wall K at L", "play cannon wall K at L").alone(),
    row("play prime|primes game", "play primes").alone(),
    row("t|pick|choose|remove K", "take K").during(PRIME_GAME),
    row("take(X)", "take X").during(PRIME_GAME),
    row("plot cannon", "plot").alone(),
    row("plot pig", "plot optimal").alone(),
    row("start S", "play S").alone(),
    note("rr|rrr|rrrr|rrrrr|hh|rh|rrh|rrrh", ONE_MOVE).alone(),
    note("r|h|roll S", ONE_MOVE).during(PIG),
    note("r r|h", ONE_MOVE).alone(),
    note("y|n|yes|no|go|again|continue|more|throw", ROLL_OR_HOLD).during(PIG),
    row("bank|stay|stand|stick|keep|pass", "hold").during(PIG),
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
    row("K L", "fire K L").during(CANNON),
    row("K, L", "fire K L").during(CANNON),
    row("K L kg", "fire K L").during(CANNON),
    row("K° S", "fire K° S").during(CANNON),
    row("f S", "fire S").during(CANNON),
    row("shoot|shot|launch", "fire").alone(),
    row("shoot|shot|launch S", "fire S").alone(),
    row("fire(X, Y)", "fire X Y").alone(),
    row("fire at K L", "fire K L").alone(),
    row("fire angle K powder L", "fire K L").alone(),
    row("angle K powder L", "fire K L").alone(),
    row("K degrees|degree|deg", "K°"),
];

static ENGLISH: &[Row] = &[
    row("K th|st|nd|rd prime number", "nth prime K").only(positive),
    row("K th|st|nd|rd prime", "nth prime K").only(positive),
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
    row("next|first prime after", "next prime"),
    row("prime after", "next prime"),
    row("prev|previous|last prime before", "prev prime"),
    row("prime before", "prev prime"),
    row("previous prime", "prev prime"),
    row("is A prime", "isprime A"),
    row("is A a prime", "isprime A"),
    row("A is prime", "isprime A"),
    row("is prime", "isprime"),
    row("prime factors|factorization|factorisation of", "factor"),
    row("factors of", "divisors").but("for the prime factors, write `factor`"),
    row("factorize|factorise|factorint A", "factor A"),
    row("divisors of", "divisors"),
    row("sum of A and B", "A + B").alone(),
    row("sum of", "sum"),
    row("product of A and B", "A * B").alone(),
    row("product of", "product"),
    row("number of", "count"),
    row("how many", "count"),
    row("square root of V", "sqrt(V)"),
    row("from A to B", "A..B"),
    row("A to B", "A..B"),
    row("K million", "K * 10^6"),
    row("K billion", "K * 10^9"),
    row("what is", ""),
    row("the", ""),
];

//! What the functions that a program does not define do, as far as finding its trial needs to know.
//!
//! A function that is not listed here is assumed to read and change all that it is given.

/// Stands for a value that the file does not have.
pub(super) const MISSING: &str = "<missing>";
/// What an enclosing loop goes through.
pub(super) const VARIES: &str = "<varies>";
/// Wraps a value from `--set`.
pub(super) const SET: &str = "<set>";
/// Wraps what was only printed or plotted.
pub(super) const SHOWN: &str = "<shown>";
/// Wraps a look-up that is made only because it could raise.
pub(super) const CHECK: &str = "<check>";
/// The queue of `--input`'s answers, each as text and as a value.
pub(super) const ANSWERS: &str = "<answers>";
/// A prompt that comes after the last answer.
pub(super) const UNANSWERED: &str = "<unanswered>";
/// Stands for the amount in an update that is kept only to see whether anything reads its tally.
pub(super) const PROBE: &str = "<probe>";
pub(super) const ARGV: &str = "sys.argv";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    /// Gives a number or text, and changes nothing.
    Scalar,
    /// Gives a new collection of its arguments' items.
    Copy,
    /// The same, with the items in tuples.
    Pair,
    /// Gives one of its arguments, or one of their items.
    Pick,
    /// Changes nothing, and may give anything that it was given.
    Pure,
    Shuffle,
    Seed,
    /// Gives a generator of random numbers.
    Generator,
    /// Prints, plots or waits.
    Output,
    /// Reads the clock or the like, which the interpreter cannot, and changes nothing.
    Foreign,
    Prompt,
    Exit,
    Unknown,
}

const SCALAR: &str = "abs all any bin bool callable chr divmod float format hash hex id int isinstance \
    issubclass len ord pow range repr round str count index find join startswith \
    endswith isdisjoint issubset issuperset total";
const COPY: &str = "list tuple set frozenset sorted reversed iter filter deque copy keys values elements union \
    intersection difference symmetric_difference tolist sample choices permutation cycle islice";
const PAIR: &str = "zip enumerate map dict items most_common popitem fromkeys Counter OrderedDict defaultdict \
    product combinations permutations combinations_with_replacement chain pairwise";
const PICK: &str = "max min next get pop popleft setdefault choice";
const PURE: &str = "sum super type object getattr hasattr property staticmethod classmethod eval slice";
const PURE_MODULES: &str = "collections itertools dataclasses enum typing abc copy functools operator fractions \
    decimal string numpy";
const OUTPUT: &str = "print display pprint matplotlib pylab seaborn plotly bokeh turtle tkinter logging \
    warnings tqdm rich termcolor colorama IPython csv time.sleep os.system sys.stdout \
    sys.stderr sys.setrecursionlimit json.dump open()";
const FOREIGN: &str = "time datetime timeit pandas statistics scipy os multiprocessing concurrent tabulate";
const DRAWS: &str =
    "randint randrange choice choices sample shuffle getrandbits random uniform integers binomial";
/// Methods of the built-in collections and of arrays that leave them as they are, besides those above.
const READING: &str =
    "get sum max min mean std var any all argmax argmin argsort cumsum prod item astype format";

fn has(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|entry| entry == word)
}

/// Whether a dotted path is an entry of the list, or lies inside one.
fn lies_in(list: &str, path: &str) -> bool {
    let is_inside =
        |entry| path.strip_prefix(entry).is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '(']));
    list.split_ascii_whitespace().any(is_inside)
}

fn last(path: &str) -> &str {
    path.rsplit('.').next().unwrap_or(path)
}

fn by_result(function: &str) -> Option<Role> {
    let lists = [(SCALAR, Role::Scalar), (COPY, Role::Copy), (PAIR, Role::Pair), (PICK, Role::Pick)];
    lists.into_iter().find(|(list, _)| has(list, function)).map(|(_, role)| role)
}

fn is_random(path: &str) -> bool {
    lies_in("random numpy.random secrets", path) || last(path) == "rvs"
}

/// The role of a function, by its path, as in `random.Random().choice`.
pub(super) fn role(path: &str) -> Role {
    let function = last(path);
    match function {
        "Random" | "SystemRandom" | "default_rng" | "RandomState" | "Generator" if is_random(path) => {
            Role::Generator
        }
        "seed" | "PCG64" | "MT19937" if is_random(path) => Role::Seed,
        "shuffle" if is_random(path) => Role::Shuffle,
        // With `size`, NumPy gives an array.
        _ if is_random(path) && !lies_in("random", path) => Role::Pure,
        _ if is_random(path) => by_result(function).unwrap_or(Role::Scalar),
        _ if path == "input" => Role::Prompt,
        _ if has("exit quit sys.exit os._exit", path) => Role::Exit,
        _ if path == SHOWN || lies_in(OUTPUT, path) => Role::Output,
        _ if path == SET => Role::Pick,
        _ if path == "itertools.count" => Role::Copy,
        _ if path == CHECK || path == UNANSWERED || lies_in("math", path) => Role::Scalar,
        _ if lies_in(FOREIGN, path) => Role::Foreign,
        "put" | "copyto" | "at" | "setitem" | "delitem" | "partial" => Role::Unknown,
        _ if lies_in("numpy", path) => Role::Pure,
        _ if lies_in(PURE_MODULES, path) || lies_in("dict str", path) => {
            by_result(function).unwrap_or(Role::Pure)
        }
        _ if path.contains('.') => Role::Unknown,
        _ if path == VARIES || has(PURE, path) || path.ends_with("Error") || path == "Exception" => {
            Role::Pure
        }
        _ => by_result(function).unwrap_or(Role::Unknown),
    }
}

pub(super) fn draws(path: &str) -> bool {
    is_random(path) && !matches!(role(path), Role::Generator | Role::Seed)
}

/// Whether a method of that name draws, when nothing is known of its owner.
pub(super) fn sounds_random(method: &str) -> bool {
    has(DRAWS, method)
}

/// Whether what the function gives is used up by being gone through.
pub(super) fn is_lazy(path: &str) -> bool {
    has("iter zip enumerate map filter reversed", path) || lies_in("itertools", path)
}

/// The role of a method of a built-in collection, and whether it changes the collection.
pub(super) fn method(name: &str) -> (Role, bool) {
    let role = by_result(name).unwrap_or(Role::Pure);
    let only_reads =
        has(READING, name) || matches!(role, Role::Scalar | Role::Copy | Role::Pair) && name != "popitem";
    (role, !only_reads)
}

/// The path of a name that the file never binds, given the modules from which it imports `*`.
pub(super) fn unbound(name: &str, starred: &[&str]) -> String {
    let is_draw =
        has(DRAWS, name) || has("seed gauss normal rand expovariate triangular Random default_rng", name);
    let from = |module: &&&str| match **module {
        "random" | "numpy.random" => is_draw,
        "numpy" | "pylab" if name == "random" => true,
        "time" => has("sleep time perf_counter", name),
        "sys" => has("argv stdout", name),
        "math" => has("sqrt floor ceil log exp factorial comb pi", name),
        "collections" | "itertools" => {
            (by_result(name).is_some() || has("accumulate repeat", name)) && !is_builtin(name)
        }
        _ => false,
    };
    let plotting = starred.iter().find(|module| lies_in(OUTPUT, module) && !is_builtin(name));
    match starred.iter().find(from).or(plotting) {
        Some(&"pylab") if name == "random" || is_draw => format!("numpy.random.{name}"),
        Some(module) => format!("{module}.{name}"),
        // The import was forgotten, which the interpreter will say.
        None if name == "np" => "numpy".into(),
        None => name.into(),
    }
}

pub(super) fn is_builtin(name: &str) -> bool {
    let others = "list tuple set frozenset sorted reversed iter filter zip enumerate map dict max min next \
        print input open exit quit";
    name.starts_with('<')
        || has(others, name)
        || has(PURE, name)
        || has(SCALAR, name) && !has("count index total find", name)
}

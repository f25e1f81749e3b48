//! The tree of a Python program: plain data that can be cloned, searched and edited.
//!
//! Whatever parses has a tree. A construct that the interpreter lacks is an `Unsupported` node, which is
//! refused only if it runs. No tree from the parser is deeper than [`MAX_DEPTH`], so recursion is safe.

/// The most statements and expressions that may lie one inside another. Each `elif` counts as one.
pub(crate) const MAX_DEPTH: usize = 150;

/// One source file.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Module {
    /// What `import` calls it.
    pub(crate) name: String,
    /// What messages call it.
    pub(crate) file: String,
    pub(crate) body: Vec<Stmt>,
}

/// A statement. Lines count from 1, and a statement that is not in the source has line 0.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Stmt {
    pub(crate) line: u32,
    pub(crate) last_line: u32,
    pub(crate) kind: StmtKind,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum StmtKind {
    Expr(Expr),
    /// `a = b = value`. An annotation is dropped.
    Assign {
        targets: Vec<Expr>,
        value: Expr,
    },
    /// `target += value`.
    AugAssign {
        target: Expr,
        op: BinaryOp,
        value: Expr,
    },
    Delete(Vec<Expr>),
    /// An `elif` is an `If` alone in `orelse`.
    If {
        test: Expr,
        body: Vec<Stmt>,
        orelse: Vec<Stmt>,
    },
    While {
        test: Expr,
        body: Vec<Stmt>,
        orelse: Vec<Stmt>,
    },
    For {
        target: Expr,
        iter: Expr,
        body: Vec<Stmt>,
        orelse: Vec<Stmt>,
    },
    Match {
        subject: Expr,
        cases: Vec<Case>,
    },
    Try {
        body: Vec<Stmt>,
        handlers: Vec<Handler>,
        orelse: Vec<Stmt>,
        finally: Vec<Stmt>,
    },
    /// Refused if it runs. Its parts are kept, since a driver may hold its loop inside one.
    With {
        items: Vec<(Expr, Option<Expr>)>,
        body: Vec<Stmt>,
    },
    Function(Box<Function>),
    Class(Box<Class>),
    Return(Option<Expr>),
    Raise(Option<Expr>),
    Assert {
        test: Expr,
        message: Option<Expr>,
    },
    /// `import a.b as c`. Several modules on one line are a statement each.
    Import {
        module: String,
        alias: Option<String>,
    },
    /// `from module import name as alias`, a statement for each name. The name may be `*`.
    ImportFrom {
        module: String,
        name: String,
        alias: Option<String>,
    },
    Global(Vec<String>),
    Nonlocal(Vec<String>),
    Break,
    Continue,
    Pass,
    /// Not Python: it ends a trial, or a pass of a long run, with the value of each quantity.
    Observe(Vec<Expr>),
    /// What the construct is called, as in "`async def`".
    Unsupported(String),
}

/// A `def`, or a lambda, which is called `<lambda>` and whose body is one `return`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Function {
    pub(crate) name: String,
    pub(crate) parameters: Vec<Parameter>,
    pub(crate) decorators: Vec<Expr>,
    pub(crate) body: Vec<Stmt>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Parameter {
    pub(crate) name: String,
    pub(crate) kind: ParameterKind,
    pub(crate) default: Option<Expr>,
}

/// In the order in which they must come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ParameterKind {
    PositionalOnly,
    Ordinary,
    /// `*args`.
    Rest,
    KeywordOnly,
    /// `**kwargs`.
    Keywords,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Class {
    pub(crate) name: String,
    pub(crate) bases: Vec<Expr>,
    pub(crate) decorators: Vec<Expr>,
    /// The names that the body annotates, in order: the fields of a dataclass.
    pub(crate) fields: Vec<String>,
    pub(crate) body: Vec<Stmt>,
}

/// `except class as name:`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Handler {
    pub(crate) class: Option<Expr>,
    pub(crate) name: Option<String>,
    pub(crate) body: Vec<Stmt>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Case {
    pub(crate) pattern: Pattern,
    pub(crate) guard: Option<Expr>,
    pub(crate) body: Vec<Stmt>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Pattern {
    /// Matched by `==`, or by `is` for `None`, `True` and `False`. Also holds an unsupported pattern.
    Value(Expr),
    Sequence(Vec<Pattern>),
    Or(Vec<Pattern>),
    /// `pattern as name`. With no pattern it always matches, and with no name either it is `_`.
    As(Option<Box<Pattern>>, Option<String>),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Expr {
    pub(crate) line: u32,
    pub(crate) kind: ExprKind,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum ExprKind {
    None,
    Bool(bool),
    /// A minus sign before a number is part of the number.
    Int(i64),
    /// The decimal digits of an integer that needs more than 64 bits.
    BigInt(String),
    Float(f64),
    Str(String),
    /// An f-string, whose parts are `Str` and `Formatted`.
    FString(Vec<Expr>),
    /// `{value!r:spec}`, where the spec is an `FString`.
    Formatted {
        value: Box<Expr>,
        conversion: Option<char>,
        spec: Option<Box<Expr>>,
    },
    Name(String),
    Attribute(Box<Expr>, String),
    Subscript(Box<Expr>, Box<Expr>),
    Slice {
        lower: Option<Box<Expr>>,
        upper: Option<Box<Expr>>,
        step: Option<Box<Expr>>,
    },
    Starred(Box<Expr>),
    List(Vec<Expr>),
    Tuple(Vec<Expr>),
    Set(Vec<Expr>),
    /// An entry with no key is `**value`.
    Dict(Vec<(Option<Expr>, Expr)>),
    Comprehension(Box<Comprehension>),
    Unary(UnaryOp, Box<Expr>),
    Binary(Box<Expr>, BinaryOp, Box<Expr>),
    And(Vec<Expr>),
    Or(Vec<Expr>),
    /// `a < b <= c`.
    Compare(Box<Expr>, Vec<(CompareOp, Expr)>),
    /// `body if test else orelse`.
    If {
        test: Box<Expr>,
        body: Box<Expr>,
        orelse: Box<Expr>,
    },
    /// A keyword with no name is `**value`.
    Call {
        function: Box<Expr>,
        arguments: Vec<Expr>,
        keywords: Vec<(Option<String>, Expr)>,
    },
    Lambda(Box<Function>),
    /// `name := value`.
    Walrus(String, Box<Expr>),
    /// What the construct is called, as in "a complex number".
    Unsupported(String),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Comprehension {
    pub(crate) kind: ComprehensionKind,
    /// For a dict, the `Tuple` of a key and its value.
    pub(crate) element: Expr,
    pub(crate) clauses: Vec<Clause>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ComprehensionKind {
    List,
    Set,
    Dict,
    Generator,
}

/// `for target in iter if condition`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Clause {
    pub(crate) target: Expr,
    pub(crate) iter: Expr,
    pub(crate) conditions: Vec<Expr>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum UnaryOp {
    Not,
    Minus,
    Plus,
    Invert,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BinaryOp {
    Add,
    Sub,
    Mul,
    Div,
    FloorDiv,
    Mod,
    Pow,
    LShift,
    RShift,
    BitOr,
    BitXor,
    BitAnd,
    MatMul,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CompareOp {
    Eq,
    NotEq,
    Lt,
    LtE,
    Gt,
    GtE,
    Is,
    IsNot,
    In,
    NotIn,
}

impl BinaryOp {
    pub(crate) fn symbol(self) -> &'static str {
        ["+", "-", "*", "/", "//", "%", "**", "<<", ">>", "|", "^", "&", "@"][self as usize]
    }
}

impl CompareOp {
    pub(crate) fn symbol(self) -> &'static str {
        ["==", "!=", "<", "<=", ">", ">=", "is", "is not", "in", "not in"][self as usize]
    }
}

impl Stmt {
    /// A statement of one line.
    pub(crate) fn new(line: u32, kind: StmtKind) -> Self {
        Self { line, last_line: line, kind }
    }
}

impl Expr {
    pub(crate) fn new(line: u32, kind: ExprKind) -> Self {
        Self { line, kind }
    }

    /// Those of a tuple, or else the expression itself.
    pub(crate) fn members(&self) -> &[Self] {
        if let ExprKind::Tuple(members) = &self.kind { members } else { std::slice::from_ref(self) }
    }

    /// The name, if that is all that the expression is.
    pub(crate) fn as_name(&self) -> Option<&str> {
        if let ExprKind::Name(name) = &self.kind { Some(name) } else { None }
    }
}

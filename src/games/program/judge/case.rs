//! Decides which trial of some Python work is its answer, and whether that can be solved.
//!
//! The trial that `solve` would take comes first. Any other function or loop of the file may show that the work is
//! right after all, but is blamed only where the first is about something else.

use super::advice::{Advice, is_on_the_search};
use super::attempt::{Attempt, Candidate};
use super::files::{Files, functions};
use super::key::{Effort, Key};
use super::rehearsal::Fault;
use super::repair::Subject;
use super::simulated::{SampleTest, closest, simulated};
use super::standing::Standing;
use super::values::variants;
use super::verdict::Case;
use crate::diagnose::{Judgement, SampleJudge, Source};
use crate::games::program::faults::PAST_A_LIMIT;
use crate::games::program::trial::{DRAWS_NOTHING, Question, Trial, is_notebook};
use crate::model::{Error, Finding, Result, Status, Verdict};

/// The trials of one file may take so many times the work of one.
const TRIALS_WORTH: u64 = 4;

impl Key {
    /// For a built-in game, whose own judge takes the samples.
    pub(crate) fn judge_with(
        &self,
        samples: &impl SampleJudge,
        source: &Source,
        alpha: f64,
    ) -> Result<Option<Judgement>> {
        let judge = |text: &str, _| samples.judge_text(&mut text.as_bytes(), alpha);
        self.judge(source, &SampleTest { samples: samples.claim().total(), judge: &judge }).map(Some)
    }

    /// `test` judges a sample of the work, where it or the game cannot be solved.
    pub(super) fn judge(&self, source: &Source, test: &SampleTest) -> Result<Judgement> {
        let judgement = match Files::read(source.file, source.text, source.neighbour) {
            Ok(files) => Case { key: self, files: &files, named: source.trial }.judge(test)?,
            // A notebook's other cells may be scraps.
            Err(error) if error.cause().starts_with("syntax error") && !is_notebook(source.file) => {
                self.stopped_by(Status::BuildError, error)
            }
            Err(error) => self.stopped_by(Status::NotRun, error),
        };
        self.budget.check().map(|()| judgement)
    }
}

impl Case<'_> {
    fn judge(&self, test: &SampleTest) -> Result<Judgement> {
        let is_defined =
            |name: &String| functions(&self.files.0[..1]).iter().any(|function| function.name == *name);
        let named = self.named.map(|named| named.function.clone());
        let function = named.or(self.key.function.clone().filter(is_defined));
        let question = Question { function, ..Question::default() };
        let (usual, refusal) = match self.candidates(&question) {
            Ok(usual) => (usual, None),
            Err(error) => (Vec::new(), Some(error)),
        };
        let judgement = self.by_its_trials(&usual, refusal.clone(), test)?;
        let is_of_another = |first: &Candidate| {
            let is_read_otherwise =
                judgement.read_as.as_ref().is_some_and(|read| *read != first.trial.description);
            is_read_otherwise && first.trial.inner_repetition.is_none()
        };
        if judgement.verdict.status == Status::NotRun || usual.first().is_none_or(is_of_another) {
            return Ok(self.with_another_trial(judgement, &question, refusal.as_ref()));
        }
        Ok(judgement)
    }

    /// A mistake may be the very reason why the usual trial is missing or of no use. Then an edit brings it back.
    fn with_another_trial(
        &self,
        mut judgement: Judgement,
        question: &Question,
        refusal: Option<&Error>,
    ) -> Judgement {
        let is_settled =
            |finding: &Finding| ["one-edit", "same-every-time", "misused-trial"].contains(&finding.id);
        if judgement.verdict.is_consistent() || judgement.verdict.findings.iter().any(is_settled) {
            return judgement;
        }
        let advice = Advice::new(
            self.key,
            self.files,
            Subject::Refused(question, refusal.and_then(Error::line)),
            Fault::Mishap,
        );
        if !advice.has_an_edit() {
            return judgement;
        }
        // Without such an edit, a file that draws nothing may be working out the answer.
        if refusal.is_some_and(|refusal| refusal.cause() == DRAWS_NOTHING) && advice.shows_a_slip {
            let summary = "It draws nothing at random, so every trial comes out alike.";
            let verdict = Verdict { is_exact: true, ..Verdict::new(Status::Inconsistent, summary) };
            judgement = Judgement { method: Some("exact"), ..Judgement::new(&self.key.model, verdict) };
        }
        judgement.verdict.lines.clear();
        judgement.notes.retain(|note| !is_on_the_search(note));
        advice.add_to(&mut judgement, self.files);
        judgement
    }

    /// `refusal` says why there is no usual trial.
    fn by_its_trials(
        &self,
        usual: &[Candidate],
        refusal: Option<Error>,
        test: &SampleTest,
    ) -> Result<Judgement> {
        let not_run = |error: Option<Error>| {
            self.key.stopped_by(Status::NotRun, error.unwrap_or_else(|| Error::invalid("no trial was found")))
        };
        if !self.key.is_exact {
            let others = self.other_candidates(usual);
            let why = "the game has no exact answer";
            return Ok(self.by_simulation(usual, &others, why, test)?.unwrap_or_else(|| not_run(refusal)));
        }

        let mut own = self.attempts(usual, true);
        if let Some(judgement) = self.by_the_usual(&own) {
            return Ok(judgement);
        }
        let others = self.other_candidates(usual);
        let mut rest = self.attempts(&others, false);
        if let Some(judgement) = self.by_all(&own, &rest) {
            return Ok(judgement);
        }
        // A whole experiment, such as the share of 100 games, is too large to solve but is not the trial.
        let is_an_experiment = own.first().is_some_and(|first| {
            first.is_too_large()
                && closest(self.key, &first.candidate.trial).is_ok_and(|quantity| quantity.is_none())
        });
        if let Some((attempt, standing)) =
            is_an_experiment.then(|| self.best(&rest)).flatten().filter(|(_, standing)| standing.resembles())
        {
            return Ok(self.wrong(attempt, &standing, None));
        }
        // Most work is about as large as the game, so only now is one trial given all the time there is.
        let suspects = if own.is_empty() { &mut rest } else { &mut own };
        if let Some(large) = suspects.iter_mut().find(|attempt| attempt.is_too_large()) {
            *large = Attempt::new(large.candidate.clone(), self.key, self.key.effort, true);
        }
        if let Some(judgement) = self.by_the_usual(&own).or_else(|| self.by_all(&own, &rest)) {
            return Ok(judgement);
        }
        let suspects = if own.is_empty() { &rest } else { &own };
        let simulation = match suspects.iter().any(Attempt::is_too_large) {
            true => self.by_simulation(usual, &others, "its chain is too large, or has no end", test)?,
            false => None,
        };
        let error = own.into_iter().find_map(|attempt| attempt.laws.err());
        Ok(simulation.unwrap_or_else(|| not_run(refusal.or(error))))
    }

    /// There is no verdict if there is no trial.
    fn by_simulation(
        &self,
        usual: &[Candidate],
        others: &[Candidate],
        why: &str,
        test: &SampleTest,
    ) -> Result<Option<Judgement>> {
        let Some((mut judgement, judged)) = simulated(self.key, usual, others, why, test)? else {
            return Ok(None);
        };
        match judgement.verdict.status {
            Status::Crashed | Status::TimedOut => self.advise(&mut judgement, judged, Fault::Mishap),
            // What grows past every limit is most likely endless.
            Status::NotRun if judgement.verdict.summary.contains(PAST_A_LIMIT) => {
                self.advise(&mut judgement, judged, Fault::Mishap)
            }
            Status::Inconsistent => self.advise(&mut judgement, judged, Fault::Sampled),
            // A test that is in doubt gives no reason to look for a mistake, but outcomes unlike the game's do.
            Status::Inconclusive if judgement.method.is_none() => {
                self.advise(&mut judgement, judged, Fault::Sampled)
            }
            _ => {}
        }
        Ok(Some(judgement))
    }

    /// The trial of a question, with each way to give it the game's values.
    fn candidates(&self, question: &Question) -> Result<Vec<Candidate>> {
        let keeps_values = self.named.is_some_and(|named| named.keeps_values);
        let parameters = if keeps_values { &[][..] } else { &self.key.parameters };
        let all = variants(self.files, question, parameters)?.into_iter();
        let (found, failed): (Vec<_>, Vec<_>) =
            all.map(|question| Candidate::new(self.files, question)).partition(Result::is_ok);
        let kept = if found.is_empty() { failed } else { found };
        kept.into_iter().collect()
    }

    fn other_candidates(&self, usual: &[Candidate]) -> Vec<Candidate> {
        let questions = self.files.questions().into_iter().filter(|_| self.named.is_none());
        let mut each: Vec<_> = questions
            .flat_map(|question| self.candidates(&question).unwrap_or_default().into_iter().enumerate())
            .collect();
        // Every trial has its likeliest values tried before any has its others.
        each.sort_by_key(|&(variant, _)| variant);
        let is_new = |other: &Candidate| usual.iter().all(|known| known.trial.modules != other.trial.modules);
        each.into_iter().map(|(_, candidate)| candidate).filter(is_new).collect()
    }

    /// Solves them in turn, until one is right.
    fn attempts(&self, candidates: &[Candidate], explains: bool) -> Vec<Attempt> {
        let effort = Effort::like(self.key.usual).within(self.key.effort);
        let mut attempts: Vec<Attempt> = Vec::new();
        let mut spent = 0;
        for candidate in candidates {
            let attempt = Attempt::new(candidate.clone(), self.key, effort, explains && attempts.is_empty());
            spent += attempt.spent;
            let is_right = attempt.against(&self.key.readings).is_some_and(|standing| standing.is_right());
            attempts.push(attempt);
            if is_right || spent > TRIALS_WORTH * effort.work {
                break;
            }
        }
        attempts
    }

    fn best<'b>(&'b self, attempts: &'b [Attempt]) -> Option<(&'b Attempt, Standing<'b>)> {
        let placed = attempts.iter().enumerate().filter_map(|(place, attempt)| {
            let standing = attempt.against(&self.key.readings)?;
            // Values in a wrong order often leave nothing to chance, which is no sign of what was meant.
            let is_degenerate =
                place > 0 && !standing.is_right() && standing.pairings[0].shares.rows.len() < 2;
            (!is_degenerate).then_some((attempt, standing))
        });
        placed.min_by(|(_, one), (_, other)| one.rank().total_cmp(&other.rank()))
    }

    /// The verdict, if no other trial could change it.
    fn by_the_usual(&self, own: &[Attempt]) -> Option<Judgement> {
        match self.best(own) {
            Some((attempt, standing)) if standing.is_right() => Some(self.right(attempt, &standing)),
            Some((_, standing)) if standing.resembles() => None,
            _ => own.first().filter(|first| first.mishap.is_some()).map(|first| self.mishap(first)),
        }
    }

    /// The verdict, unless it hangs on a trial that was not solved.
    fn by_all(&self, own: &[Attempt], rest: &[Attempt]) -> Option<Judgement> {
        let (usual, other) = (self.best(own), self.best(rest));
        let rival = other.as_ref().filter(|(_, standing)| standing.is_right());
        let on_topic = usual.as_ref().filter(|(_, standing)| standing.resembles());
        // A loop with no count is taken for a repetition, until the game gives it one.
        let values = |attempt: &Attempt| attempt.candidate.question.settings.len();
        let outranks = |rival: &Attempt| {
            // A loop that only counts one earlier draw shows what is wrong with the whole.
            rival.candidate.trial.hazards.drawn_once.is_some()
                || on_topic
                    .is_none_or(|(usual, _)| values(rival) > values(usual) && usual.has_an_open_count())
        };
        if let Some((attempt, standing)) = rival.filter(|(rival, _)| outranks(rival)) {
            return Some(self.right(attempt, standing));
        }
        let suspects = if own.is_empty() { rest } else { own };
        if suspects.first().is_some_and(Attempt::is_too_large)
            || on_topic.is_none() && suspects.iter().any(Attempt::is_too_large)
        {
            return None;
        }
        if let Some((attempt, standing)) = on_topic {
            return Some(self.blame(
                (attempt, standing),
                own,
                rival.map(|(rival, _)| &rival.candidate.trial),
            ));
        }
        // Where the usual trial was refused, a helper that merely looks like the game must not be blamed.
        let may_blame_another = usual.is_some() || own.is_empty();
        let blamed = other.filter(|(_, standing)| standing.resembles() && may_blame_another).or(usual);
        blamed.map(|(attempt, standing)| self.blame((attempt, &standing), own, None))
    }

    /// The trial that is nearest to the game may be so by luck. If only the first has a repair, that one was meant.
    fn blame(
        &self,
        (nearest, standing): (&Attempt, &Standing),
        own: &[Attempt],
        rival: Option<&Trial>,
    ) -> Judgement {
        let has_a_repair =
            |judgement: &Judgement| judgement.verdict.findings.iter().any(|finding| finding.id == "one-edit");
        let judgement = self.wrong(nearest, standing, rival);
        let is_failed = judgement.verdict.status == Status::Inconsistent;
        let first = own
            .first()
            .filter(|first| is_failed && !has_a_repair(&judgement) && !std::ptr::eq(*first, nearest));
        let by_first =
            first.and_then(|first| Some(self.wrong(first, &first.against(&self.key.readings)?, rival)));
        by_first
            .filter(|other| has_a_repair(other) && other.verdict.status == Status::Inconsistent)
            .unwrap_or(judgement)
    }
}

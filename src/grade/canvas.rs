//! The names that Canvas gives to files in a download: `name_[LATE_]userid_fileid_original-1.R`.

#[derive(Debug, PartialEq, Eq)]
pub(super) struct CanvasName<'a> {
    pub(super) student: &'a str,
    pub(super) user_id: &'a str,
    /// With the `-1` that Canvas adds to a name that it has seen before.
    pub(super) uploaded: &'a str,
}

impl<'a> CanvasName<'a> {
    pub(super) fn parse(file_name: &'a str) -> Option<Self> {
        file_name.match_indices('_').find_map(|(at, _)| {
            let (student, rest) = (&file_name[..at], &file_name[at + 1..]);
            let rest = rest.strip_prefix("LATE_").or(rest.strip_prefix("late_")).unwrap_or(rest);
            let (user_id, rest) = rest.split_once('_')?;
            let (file_id, uploaded) = rest.split_once('_')?;
            let complete = !student.is_empty() && uploaded.contains(|letter| letter != '.');
            (complete && is_number(user_id) && is_number(file_id)).then_some(Self {
                student,
                user_id,
                uploaded,
            })
        })
    }

    /// The name without Canvas's `-1`.
    pub(super) fn original(&self) -> String {
        let (stem, extension) =
            self.uploaded.split_at(self.uploaded.rfind('.').unwrap_or(self.uploaded.len()));
        match stem.rsplit_once('-') {
            Some((stem, copy)) if is_number(copy) && stem.contains(|letter| letter != '.') => {
                format!("{stem}{extension}")
            }
            _ => self.uploaded.to_owned(),
        }
    }
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_gives_its_student_and_the_original() {
        let parse = |name| CanvasName::parse(name).map(|name| (name.student, name.original()));
        assert_eq!(parse("alpha_101_9001_hw3.R"), Some(("alpha", "hw3.R".into())));
        assert_eq!(parse("team_b_LATE_102_9004_my_Pig-12.java"), Some(("team_b", "my_Pig.java".into())));
        for other in ["pig.cpp", "hw_3_final.R", "run_20_1000.txt", "alpha_1_2_.."] {
            assert_eq!(parse(other), None, "{other}");
        }
    }
}

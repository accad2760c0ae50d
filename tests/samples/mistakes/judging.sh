#!/usr/bin/env bash
# Usage: judging.sh EXPECT_MISTAKE STAND_IN
# Only the stated ending, with the stated words, counts as a mistake that was caught.
set -u
failed=0
while read -r wanted script gives says; do
  SCRIPT=$script bash "$1" none "$gives" "$says" "$2" >/dev/null
  status=$?
  if ((status != wanted)); then
    echo "FAILED: $script, with GIVES $gives SAYS $says, gave $status and not $wanted"
    failed=1
  fi
done <<'END'
0 wrong_data mismatch the words
1 wrong_data error the words
1 wrong_data mismatch other words
1 broken_promise mismatch the words
1 passes mismatch PASS
0 no_checks error ERROR
77 unsupported mismatch the words
77 wrong_data racecheck hazard
END
exit "$failed"

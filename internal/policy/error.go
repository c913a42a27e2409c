package policy

import (
	"fmt"
	"strings"
)

// Error is all that is wrong with one policy.
type Error struct {
	Policy   string
	Mistakes []Mistake
}

// Mistake is one thing to correct.
type Mistake struct {
	// Field is a path such as "windows[0].cron". It is empty where the policy as a whole is at fault.
	Field string
	// Message gives the cause and the fix.
	Message string
}

// mistakesShown keeps the error short enough for a status row and a notification.
const mistakesShown = 5

func (e *Error) Error() string {
	var parts []string
	for _, mistake := range e.Mistakes[:min(len(e.Mistakes), mistakesShown)] {
		if mistake.Field == "" {
			parts = append(parts, mistake.Message)
		} else {
			parts = append(parts, mistake.Field+": "+mistake.Message)
		}
	}
	if more := len(e.Mistakes) - mistakesShown; more > 0 {
		parts = append(parts, fmt.Sprintf("and %d more", more))
	}
	return fmt.Sprintf("policy %.80q: %s", e.Policy, strings.Join(parts, "; "))
}

func refuse(policy, field, format string, args ...any) error {
	return &Error{Policy: policy, Mistakes: []Mistake{{Field: field, Message: fmt.Sprintf(format, args...)}}}
}

// Nearest is the candidate that a mistyped word most likely means.
func Nearest(word string, candidates []string) (string, bool) {
	word = strings.ToLower(word)
	best, bestDistance := "", min(len(word)/3, 3)+2
	for _, candidate := range candidates {
		if distance := EditDistance(word, strings.ToLower(candidate)); distance < bestDistance {
			best, bestDistance = candidate, distance
		}
	}
	return best, best != ""
}

// EditDistance counts the insertions, deletions and replacements that turn one word into another.
func EditDistance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] = i + 1
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}

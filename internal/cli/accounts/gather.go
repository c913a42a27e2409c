package accounts

import (
	"context"
	"slices"
	"sync"

	"github.com/aws/aws-sdk-go-v2/aws"

	"github.com/amiroll/amiroll/internal/cli/term"
	"github.com/amiroll/amiroll/internal/wording"
)

// atOnce is how many places are asked together.
const atOnce = 8

// Result is what came of asking one Place. Its Err is why there is no answer.
type Result[T any] struct {
	Place
	Account string
	Answer  T
	// SameAs names an earlier place that turned out to be this one. The answer is then left out, so that nothing counts twice.
	SameAs string
}

// Results has one for each place, in order.
type Results[T any] []Result[T]

// Gather asks each place, and ask returns the account's id with the answer. With only one place, its error is Gather's.
// With several, one that fails is among the results.
func Gather[T any](ctx context.Context, flags *Flags, ask func(context.Context, Place) (answer T, account string, _ error)) (Results[T], error) {
	places, err := flags.All(ctx)
	if err != nil {
		return nil, err
	}
	results, turns := make(Results[T], len(places)), make(chan struct{}, atOnce)
	var asking sync.WaitGroup
	for i, place := range places {
		if results[i].Place = place; place.Err == nil {
			asking.Go(func() {
				turns <- struct{}{}
				results[i].Answer, results[i].Account, results[i].Err = ask(ctx, place)
				<-turns
			})
		}
	}
	asking.Wait()
	if len(results) == 1 {
		return results, results[0].Err
	}
	for i, result := range results {
		if first := slices.IndexFunc(results[:i], result.repeats); first >= 0 {
			results[i].SameAs = results[first].Name
		}
	}
	return results, nil
}

func (r Result[T]) repeats(other Result[T]) bool {
	return r.Err == nil && other.Err == nil && r.Account != "" && r.Account == other.Account && r.Region == other.Region &&
		aws.ToString(r.Config.BaseEndpoint) == aws.ToString(other.Config.BaseEndpoint)
}

// Several reports whether there is more than one place to tell apart.
func (all Results[T]) Several() bool { return len(all) > 1 }

// Answered are those whose answers are to be shown.
func (all Results[T]) Answered() Results[T] {
	return slices.DeleteFunc(slices.Clone(all), func(r Result[T]) bool { return r.Err != nil || r.SameAs != "" })
}

// Unreached are those that gave no answer.
func (all Results[T]) Unreached() Results[T] {
	return slices.DeleteFunc(slices.Clone(all), func(r Result[T]) bool { return r.Err == nil })
}

// Finish ends a command that has shown the results: it fails if they are not whole, or if bad is set.
func (all Results[T]) Finish(bad bool) error {
	if bad || len(all.Unreached()) > 0 {
		return term.Exit(term.ExitFailed)
	}
	return nil
}

// Print lists the places, where there are several. It goes last, so that one that was not reached stays on the screen.
func (all Results[T]) Print(env *term.Env) error { return all.PrintUnder(env, "INSTALL") }

// PrintUnder is Print with another heading for the places.
func (all Results[T]) PrintUnder(env *term.Env, heading string) error {
	if !all.Several() {
		return nil
	}
	env.Printf("\n")
	table := env.NewTable(heading, "ACCOUNT", "ANSWER")
	for _, result := range all {
		switch {
		case result.Err != nil:
			table.Add(result.Name, "-", term.Red("NOT REACHED, so it is missing above"))
			for _, line := range term.SafeLines(result.Err.Error()) {
				table.Note(term.Plain(line))
			}
		case result.SameAs != "":
			table.Add(result.Name, result.Account, "the same as "+result.SameAs)
		default:
			table.Add(result.Name, result.Account, "answered")
		}
	}
	return table.Print()
}

// Aim makes the commands in a text go to this place.
func (p Place) Aim(text string) string { return wording.WithFlags(text, p.Flags...) }

// NewTable is env.NewTable, with a first column for the place where there are several. Row gives its cells.
func (all Results[T]) NewTable(env *term.Env, headings ...string) *term.Rows {
	if all.Several() {
		headings = append([]string{"INSTALL"}, headings...)
	}
	return env.NewTable(headings...)
}

// Row puts the place before the cells, where there are several.
func (p Place) Row(cells ...any) []any {
	if p.Name == "" {
		return cells
	}
	return append([]any{p.Name}, cells...)
}

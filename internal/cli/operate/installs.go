package operate

import (
	"cmp"
	"context"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/aws/aws-sdk-go-v2/service/lambda"
	"github.com/spf13/cobra"

	"github.com/amiroll/amiroll/internal/api"
	"github.com/amiroll/amiroll/internal/cli/accounts"
	"github.com/amiroll/amiroll/internal/cli/term"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/settings"
)

// installs are those that a command's flags name.
type installs struct {
	*accounts.Flags
	command *cobra.Command
	prefix  string
}

func addInstalls(command *cobra.Command, several bool) *installs {
	i := &installs{Flags: accounts.AddFlags(command, several), command: command}
	command.Flags().StringVar(&i.prefix, "prefix", cmp.Or(os.Getenv("AMIROLL_PREFIX"), settings.DefaultPrefix), "the module's name_`prefix`, also read from AMIROLL_PREFIX")
	return i
}

func (i *installs) at(place accounts.Place) *client {
	return &client{Place: i.withPrefix(place), prefix: i.prefix, lambda: lambda.NewFromConfig(place.Config)}
}

func (i *installs) withPrefix(place accounts.Place) accounts.Place {
	if i.command.Flags().Changed("prefix") {
		place.Flags = append(slices.Clip(place.Flags), "--prefix", i.prefix)
	}
	return place
}

// one checks the request first, so that a mistake needs no credentials to be found. Commands that env prints then go to the same install.
func (i *installs) one(ctx context.Context, env *term.Env, r api.Request) (*client, error) {
	if _, err := encode(r); err != nil {
		return nil, err
	}
	place, err := i.One(ctx)
	if err != nil {
		return nil, err
	}
	c := i.at(place)
	env.InstallFlags = c.Flags
	return c, nil
}

// answer is one that says which install it is from.
type answer interface{ From() api.Install }

// gather sends a request that only reads to each install. A name need be known to only one of them.
func gather[T answer](ctx context.Context, i *installs, r api.Request, read func(context.Context, *client, api.Request) (T, error)) (accounts.Results[T], error) {
	if _, err := encode(r); err != nil {
		return nil, err
	}
	var found namesFound
	results, err := accounts.Gather(ctx, i.Flags, func(ctx context.Context, place accounts.Place) (answer T, account string, err error) {
		c, asked := i.at(place), r
		answer, err = read(ctx, c, asked)
		if place.Name != "" && term.CodeOf(err) == term.ExitBadInput && len(namesIn(r)) > 0 {
			var status api.Status
			if status, err = readStatus(ctx, c, api.Request{Action: api.ActionStatus}); err != nil {
				return answer, "", err
			}
			if asked = narrowed(r, status); !asked.Selects() {
				return *new(T), status.Account, nil
			}
			answer, err = read(ctx, c, asked)
		}
		found.add(asked, err)
		return answer, answer.From().Account, err
	})
	for n := range results {
		results[n].Place = i.withPrefix(results[n].Place)
	}
	if err != nil || !results.Several() {
		return results, err
	}
	if unknown := found.missing(r); len(unknown) > 0 && len(results.Unreached()) == 0 {
		return nil, term.BadInput("no install has anything that matches %s", strings.Join(unknown, ", "))
	}
	// What every install calls a mistake is one.
	if !slices.ContainsFunc(results, func(result accounts.Result[T]) bool { return term.CodeOf(result.Err) != term.ExitBadInput }) {
		return nil, results[0].Err
	}
	return results, nil
}

func namesIn(r api.Request) []string {
	return slices.Concat(r.Workloads, r.Stacks, r.Groups, r.Policies, r.Aliases)
}

// narrowed keeps the names of the workloads that the selector matches here. It selects nothing where there are none.
func narrowed(r api.Request, status api.Status) api.Request {
	selector := r.Selector
	var matched []rollout.Status
	for _, w := range status.Workloads {
		named := len(r.Workloads)+len(r.Stacks)+len(r.Groups) == 0 || slices.Contains(r.Workloads, w.Name) ||
			slices.Contains(r.Stacks, w.Stack) || len(among(r.Groups, groupNames(w))) > 0
		if named && (len(r.Policies) == 0 || slices.Contains(r.Policies, w.Policy)) && (len(r.Aliases) == 0 || len(among(r.Aliases, aliasNames(w))) > 0) {
			matched = append(matched, w)
		}
	}
	status.Workloads = matched
	r.Workloads = among(r.Workloads, eachWorkload(workloadName)(status))
	r.Stacks, r.Groups = among(selector.Stacks, eachWorkload(stackName)(status)), among(selector.Groups, eachWorkload(groupNames)(status))
	r.Policies, r.Aliases = among(selector.Policies, eachWorkload(policyName)(status)), among(selector.Aliases, eachWorkload(aliasNames)(status))
	return r
}

func among(names, known []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !slices.Contains(known, name) })
}

// namesFound are those that some install has accepted.
type namesFound struct {
	sync.Mutex
	names []string
}

func (f *namesFound) add(r api.Request, err error) {
	f.Lock()
	defer f.Unlock()
	if err == nil {
		f.names = append(f.names, namesIn(r)...)
	}
}

func (f *namesFound) missing(r api.Request) []string {
	return slices.DeleteFunc(namesIn(r), func(name string) bool { return slices.Contains(f.names, name) })
}

// envFor prints what one of several installs has said, with commands that go back to it.
func envFor(env *term.Env, place accounts.Place) *term.Env {
	there := *env
	there.InstallFlags = place.Flags
	return &there
}

// from puts an install's name before what it has said, where there are several.
func from(place accounts.Place, text string) string {
	if place.Name == "" {
		return text
	}
	return place.Name + ": " + text
}

func printMerged[T any](env *term.Env, results accounts.Results[T], summary map[string]any, lists ...string) error {
	merged, err := results.JSON(summary, lists...)
	if err != nil {
		return err
	}
	return env.PrintJSON(merged)
}

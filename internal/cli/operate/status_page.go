package operate

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/amiroll/amiroll/internal/api"
	"github.com/amiroll/amiroll/internal/cli/accounts"
	"github.com/amiroll/amiroll/internal/cli/term"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/page"
	"github.com/amiroll/amiroll/internal/window"
	"github.com/amiroll/amiroll/internal/wording"
)

// drawable is all that the page shows of one install.
type drawable struct {
	api.Status
	history []api.Entry
}

func writeStatusPage(ctx context.Context, env *term.Env, where *installs, r api.Request, check bool) error {
	results, err := gather(ctx, where, r, readDrawable)
	if err != nil {
		return err
	}
	var lives []page.Live
	bad := false
	for _, result := range results {
		if result.SameAs == "" {
			lives = append(lives, page.Live{Source: sourceOf(where, result), Status: result.Answer.Status, History: result.Answer.history})
			bad = bad || (check && needsPerson(result.Answer.Status))
		}
	}
	noteUnreached(env, results)
	return cmp.Or(page.Status(env.Out, lives...), results.Finish(bad))
}

func sourceOf[T any](where *installs, result accounts.Result[T]) page.Source {
	return page.Source{
		Install: where.prefix + " in " + wording.Join(", ", result.Account, result.Region), Name: result.Name, Flags: result.Flags, Unreached: result.Err,
	}
}

// noteUnreached is for output that goes to a file, where nobody may look before sending it on.
func noteUnreached[T any](env *term.Env, results accounts.Results[T]) {
	for _, result := range results.Unreached() {
		toStderr(env).Say(term.Red("Not reached:"), term.Plain(from(result.Place, result.Err.Error())))
	}
}

func readDrawable(ctx context.Context, c *client, r api.Request) (drawable, error) {
	const mostEntries = 20000
	status, err := readStatus(ctx, c, r)
	if err != nil {
		return drawable{}, err
	}
	r.Action, r.Since, r.Limit = api.ActionHistory, window.FormatDuration(page.LookBack), mostEntries
	history, err := readHistory(ctx, c, r)
	if err != nil {
		return drawable{}, err
	}
	verdicts := map[string][]fleet.Verdict{}
	for names := range slices.Chunk(page.WantsVerdicts(page.Live{Status: status, History: history.Entries}), api.MostDetailed) {
		detailed, err := readStatus(ctx, c, api.Request{Action: api.ActionStatus, Workloads: names, Since: r.Since})
		if err != nil {
			return drawable{}, err
		}
		maps.Copy(verdicts, detailed.Verdicts)
	}
	status.Verdicts = verdicts
	return drawable{status, history.Entries}, nil
}

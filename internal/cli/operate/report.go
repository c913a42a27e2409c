package operate

import (
	"cmp"
	"context"
	"slices"

	"github.com/spf13/cobra"

	"github.com/amiroll/amiroll/internal/api"
	"github.com/amiroll/amiroll/internal/cli/accounts"
	"github.com/amiroll/amiroll/internal/cli/term"
	"github.com/amiroll/amiroll/internal/page"
)

const usualPeriod = "30d"

func reportCommand(env *term.Env) *cobra.Command {
	command := &cobra.Command{
		Use:   "report [WORKLOAD]...",
		Short: "Show how soon each image was patched, for an audit",
		Long: `Show, for each workload and image, when the image became available, was due and was patched, and in how
many days. It includes what is open or was missed and why, every override with who asked, and the groups
that are in no policy. It shows things as they stood at the end of the period.`,
		Example: `  amiroll report
  amiroll report --since 2027-01-01 --until 2027-03-31 --output csv > q1.csv
  amiroll report --profile staging,prod --region eu-west-1,us-east-1 --output html > patching.html`,
	}
	r, where := api.Request{Action: api.ActionReport}, addInstalls(command, true)
	command.Flags().StringVar(&r.Since, "since", "", "from this `time`, UTC date, or so long ago (default: "+usualPeriod+", or with --until all that the history holds)")
	command.Flags().StringVar(&r.Until, "until", "", "up to this `time`, UTC date, or so long ago (default: now)")
	selecting(command, where, &r, func(ctx context.Context) error {
		if r.Since == "" && r.Until == "" {
			r.Since = usualPeriod
		}
		results, err := gather(ctx, where, r, readReport)
		if err != nil {
			return err
		}
		switch env.Format {
		case term.JSON:
			err = printMerged(env, results, nil, "patches", "overrides", "unmanaged", "gaps")
		case term.CSV:
			noteUnreached(env, results)
			err = env.PrintCSV(reportRows(results))
		case term.HTML:
			noteUnreached(env, results)
			err = page.Patching(env.Out, auditsOf(where, results)...)
		default:
			err = printReport(env, results)
		}
		return cmp.Or(err, results.Finish(false))
	})
	return term.Allow(command, term.CSV, term.HTML)
}

func readReport(ctx context.Context, c *client, r api.Request) (all api.Report, _ error) {
	err := askAll(ctx, c, r, func(part api.Report) string {
		if all.Now.IsZero() {
			all = part
		} else {
			all.Patches, all.Overrides = append(all.Patches, part.Patches...), append(all.Overrides, part.Overrides...)
			for _, gap := range part.Gaps {
				if !slices.Contains(all.Gaps, gap) {
					all.Gaps = append(all.Gaps, gap)
				}
			}
		}
		return part.Next
	})
	all.Next = ""
	slices.SortStableFunc(all.Patches, func(a, b api.Patch) int { return cmp.Compare(a.Workload, b.Workload) })
	return all, err
}

func auditsOf(where *installs, results accounts.Results[api.Report]) (audits []page.Audit) {
	for _, result := range results {
		if result.SameAs == "" {
			audits = append(audits, page.Audit{Source: sourceOf(where, result), Report: result.Answer})
		}
	}
	return audits
}

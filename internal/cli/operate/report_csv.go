package operate

import (
	"strconv"
	"strings"
	"time"

	"github.com/amiroll/amiroll/internal/cli/term"
	"github.com/amiroll/amiroll/internal/wording"
)

// csvColumns serve every kind of record, so that one file holds the whole report.
var csvColumns = []string{
	"record", "install", "account", "region", "workload", "policy", "alias", "image", "image_name", "image_age_days",
	"available", "due", "patched", "days", "met", "state", "patched_by", "at", "action", "by", "id", "reason", "notes", "kind",
}

// csvRecord holds cells by column. A string is somebody's text, and any other value is amiroll's own.
type csvRecord map[string]any

func reportRows(results reports) [][]string {
	rows := [][]string{csvColumns}
	for _, result := range results {
		add := func(kind string, record csvRecord) {
			record["record"], record["install"], record["account"], record["region"] = kind, result.Name, accountID(result.Account), result.Region
			row := make([]string, len(csvColumns))
			for i, column := range csvColumns {
				row[i] = csvCell(record[column])
			}
			rows = append(rows, row)
		}
		report := result.Answer
		if result.Err != nil {
			add("not-reached", csvRecord{"reason": result.Err.Error()})
			continue
		} else if result.SameAs != "" || report.Now.IsZero() {
			continue
		}
		for _, p := range report.Patches {
			add("patch", csvRecord{
				"workload": p.Workload, "policy": p.Policy, "alias": p.Alias, "image": p.Image, "image_name": p.ImageName,
				"available": p.Available, "due": p.Due, "patched": p.Patched, "days": p.Days, "met": p.Met, "state": string(p.State),
				"patched_by": p.PatchedBy, "reason": p.Reason, "notes": strings.Join(p.Notes, "; "), "kind": string(p.Kind),
			})
		}
		for _, o := range report.Overrides {
			add("override", csvRecord{
				"workload": wording.Listed(o.Workloads, 100), "at": &o.At, "action": o.Action, "by": o.By, "id": o.ID, "reason": o.Reason, "notes": o.Summary,
			})
		}
		for _, group := range report.Unmanaged {
			add("unmanaged", csvRecord{"workload": group.Name, "image": group.Image, "image_name": group.ImageName, "image_age_days": group.ImageAgeDays})
		}
		for _, gap := range report.Gaps {
			add("gap", csvRecord{"state": gap.Code, "reason": gap.Reason})
		}
		add("period", csvRecord{"at": &report.Now, "notes": "from " + wording.Timestamp(report.Since) + " to " + wording.Timestamp(report.Until)})
	}
	return rows
}

// accountID survives being taken for a number, unless it starts with a zero.
type accountID string

func csvCell(value any) string {
	switch value := value.(type) {
	case string:
		return term.TextCell(value)
	case accountID:
		if _, err := strconv.ParseUint(string(value), 10, 64); err != nil || value[0] == '0' {
			return term.TextCell(string(value))
		}
		return string(value)
	case *time.Time:
		return orEmpty(value, wording.Timestamp)
	case *float64:
		return orEmpty(value, func(days float64) string { return strconv.FormatFloat(days, 'f', 2, 64) })
	case *int:
		return orEmpty(value, strconv.Itoa)
	case *bool:
		return orEmpty(value, strconv.FormatBool)
	}
	return ""
}

func orEmpty[T any](value *T, format func(T) string) string {
	if value == nil {
		return ""
	}
	return format(*value)
}

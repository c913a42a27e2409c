package api

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/window"
)

var (
	selectorFields = []string{"stacks", "groups", "workloads", "policies", "aliases", "all"}
	changeFields   = []string{"reason", "by", "id", "dry_run"}
	pageFields     = []string{"limit", "page"}

	// fieldsOf lists what each action takes, besides "action" and "tf".
	fieldsOf = map[string][]string{
		ActionStatus:     slices.Concat(selectorFields, pageFields, []string{"id", "since", "brief"}),
		ActionPlan:       slices.Concat(selectorFields, pageFields),
		ActionDoctor:     slices.Concat(selectorFields, pageFields),
		ActionHistory:    slices.Concat(selectorFields, pageFields, []string{"id", "image", "since", "until"}),
		ActionReport:     slices.Concat(selectorFields, []string{"since", "until", "page"}),
		ActionWait:       {"groups", "stacks", "instances", "timeout", "must"},
		ActionRefresh:    slices.Concat(selectorFields, changeFields, []string{"image", "force", "max_parallel", "limit"}),
		ActionRollback:   slices.Concat(selectorFields, changeFields, []string{"image", "max_parallel", "limit"}),
		ActionCancel:     slices.Concat(selectorFields, changeFields),
		ActionPause:      slices.Concat(selectorFields, changeFields, []string{"for"}),
		ActionResume:     slices.Concat(selectorFields, changeFields),
		ActionBypass:     slices.Concat(selectorFields, changeFields, []string{"for", "end"}),
		ActionQuarantine: slices.Concat(changeFields, []string{"image"}),
		ActionRelease:    slices.Concat(changeFields, []string{"image"}),
		ActionDetach:     slices.Concat(changeFields, []string{"undo", "partial"}),

		ActionConcurrency: nil,
	}

	requestID  = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9._:/@-]{0,127}$`)
	instanceID = regexp.MustCompile(`^i-([0-9a-f]{8}|[0-9a-f]{17})$`)
)

// Actions lists every action, sorted.
func Actions() []string { return slices.Sorted(maps.Keys(fieldsOf)) }

func (r Request) check() error {
	for _, check := range []func() error{r.checkValues, r.checkSelector, r.checkChange, r.checkPause, r.checkBypass, r.checkWait} {
		if err := check(); err != nil {
			return err
		}
	}
	return nil
}

func (r Request) checkValues() error {
	switch {
	case r.Image != "" && !fleet.IsImageID(r.Image):
		return Invalid(`"image" is %q: give an AMI id, such as ami-0123456789abcdef0`, r.Image)
	case r.ID != "" && !requestID.MatchString(r.ID):
		return Invalid(`"id" must be at most 128 letters, digits and . _ : / @ -, and start with a letter or digit`)
	case r.Brief && (r.ID == "" || r.Selects() || r.Since != ""):
		return Invalid(`"brief" shows how one request is going: give its "id", and no selector or "since"`)
	case r.MaxParallel < 0:
		return Invalid(`"max_parallel" is %d: give 1 or more`, r.MaxParallel)
	case r.Limit < 0:
		return Invalid(`"limit" is %d: give 1 or more`, r.Limit)
	case r.Terraform != nil && !slices.Contains([]string{"create", "update", "delete"}, r.Terraform.Action):
		return Invalid(`"tf" has the action %q, not create, update or delete: leave the key to Terraform`, r.Terraform.Action)
	}
	return nil
}

func (r Request) checkSelector() error {
	lists := r.lists()
	for _, field := range slices.Sorted(maps.Keys(lists)) {
		if slices.Contains(lists[field], "") {
			return Invalid("%q holds an empty name: fill it in, or remove it", field)
		}
		if r.All && len(lists[field]) > 0 {
			return Invalid(`"all" and %q contradict each other: keep one`, field)
		}
	}
	if r.Changes() && slices.Contains(fieldsOf[r.Action], "all") && !r.Selects() {
		return Invalid(`%s needs a selector: "workloads", "stacks", "groups", "policies", "aliases", or "all": true`, r.Action)
	}
	return nil
}

func (r Request) checkChange() error {
	switch {
	case !r.Changes():
	case r.Reason == "" && !r.DryRun:
		return Invalid(`%s needs a "reason", which goes into the history`, r.Action)
	case utf8.RuneCountInString(r.Reason) > MaxReason:
		return Invalid(`"reason" is over %d characters: shorten it`, MaxReason)
	case utf8.RuneCountInString(r.By) > MaxClaim:
		return Invalid(`"by" is over %d characters: shorten it`, MaxClaim)
	case r.Limit > 0 && !r.DryRun:
		return Invalid(`"limit" is only for a dry run, and says how many workloads it tries out: "max_parallel" limits a rollout`)
	case r.Image == "" && (r.Action == ActionQuarantine || r.Action == ActionRelease):
		return Invalid(`%s needs an "image"`, r.Action)
	}
	return nil
}

func (r Request) checkPause() error {
	if r.Action != ActionPause || r.For == "" {
		return nil
	}
	length, err := window.ParseDuration(r.For)
	if err != nil {
		return Invalid(`"for": %v`, err)
	}
	if length < time.Minute {
		return Invalid(`"for" is %s: give 1m or more, or leave it out to pause until a resume`, r.For)
	}
	return nil
}

func (r Request) checkBypass() error {
	switch {
	case r.Action != ActionBypass, r.End && r.For == "":
		return nil
	case r.End:
		return Invalid(`"for" and "end" contradict each other: keep one`)
	case r.For == "":
		return Invalid(`bypass needs "for", such as "1h"; or "end": true, to end one early`)
	}
	length, err := window.ParseDuration(r.For)
	if err != nil {
		return Invalid(`"for": %v`, err)
	}
	if length < time.Minute || length > MaxBypass {
		return Invalid(`"for" is %s: a bypass lasts from 1m to 24h, and can be sent again; "end": true ends one`, r.For)
	}
	return nil
}

func (r Request) checkWait() error {
	if r.Action != ActionWait {
		return nil
	}
	if len(r.Groups)+len(r.Stacks)+len(r.Instances) == 0 {
		return Invalid(`wait needs "groups", "stacks" or "instances"`)
	}
	if wrong := slices.DeleteFunc(slices.Clone(r.Instances), instanceID.MatchString); len(wrong) > 0 {
		return Invalid(`"instances" holds %s: give instance ids, such as i-0123456789abcdef0`, strings.Join(quoted(wrong), ", "))
	}
	if _, err := window.ParseDuration(r.Timeout); err != nil && r.Timeout != "" {
		return Invalid(`"timeout": %v`, err)
	}
	return nil
}

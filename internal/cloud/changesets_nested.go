package cloud

import (
	"cmp"
	"context"
	"maps"
	"regexp"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation/types"

	"github.com/amiroll/amiroll/internal/cfn"
	"github.com/amiroll/amiroll/internal/fleet"
)

var changeSetARN = regexp.MustCompile(`arn:[\w-]+:cloudformation:[\w-]+:\d+:changeSet/[\w-]+/[\w-]+`)

// addNested reads a nested stack's change set, and files it under the logical id, or else under its stack's name.
func (c *Client) addNested(ctx context.Context, set *fleet.ChangeSet, logicalID, id string) error {
	nested, err := c.readChangeSet(ctx, nil, id)
	if hasCode(err, "ChangeSetNotFound") {
		// The root's set exists all the same; the check refuses a nested stack that it cannot see into.
		return nil
	}
	if err != nil {
		return err
	}
	if set.Nested == nil {
		set.Nested = map[string]fleet.ChangeSet{}
	}
	set.Nested[cmp.Or(logicalID, nested.StackName)] = *nested
	return nil
}

// followFailure gives a change set the reason of the nested one that failed it. It says only that one did, and may not list it.
func (c *Client) followFailure(ctx context.Context, set *fleet.ChangeSet) error {
	if set.Status != "FAILED" || set.Empty || !mentions(set.Reason, "nested change set") {
		return nil
	}
	id := changeSetARN.FindString(set.Reason)
	listed := slices.ContainsFunc(slices.Collect(maps.Values(set.Nested)), func(nested fleet.ChangeSet) bool { return nested.ID == id })
	if id != "" && id != set.ID && !listed {
		if err := c.addNested(ctx, set, "", id); err != nil {
			return err
		}
	}
	for _, name := range slices.Sorted(maps.Keys(set.Nested)) {
		if nested := set.Nested[name]; nested.Status == "FAILED" && !nested.Empty && (id == "" || nested.ID == id) {
			set.NestedFailed, set.Reason = true, "in the nested stack "+name+": "+nested.Reason
			break
		}
	}
	return nil
}

// compareNested sets the Edit of the first nested change set that has one, which is enough to refuse them all. An update fetches
// a nested template from its URL again, and a change set's details cannot tell an edit inside a property from the new image beside it.
func (c *Client) compareNested(ctx context.Context, set *fleet.ChangeSet) (edited bool, err error) {
	for _, name := range slices.Sorted(maps.Keys(set.Nested)) {
		nested := set.Nested[name]
		if nested.Edit, err = c.templateEdit(ctx, nested); err != nil || nested.Edit != "" {
			set.Nested[name] = nested
			return err == nil, err
		}
		if edited, err = c.compareNested(ctx, &nested); edited || err != nil {
			return edited, err
		}
	}
	return false, nil
}

func (c *Client) templateEdit(ctx context.Context, set fleet.ChangeSet) (string, error) {
	out, err := c.cloudformation().GetTemplate(ctx, &cloudformation.GetTemplateInput{
		StackName: optional(set.StackID), ChangeSetName: &set.ID, TemplateStage: types.TemplateStageOriginal,
	})
	if err != nil && set.Status == "FAILED" && FaultOf(err).Kind == fleet.Rejected {
		// A change set that failed may have no template to show.
		return "", nil
	}
	if err != nil {
		return "", err
	}
	proposed := aws.ToString(out.TemplateBody)
	deployed, err := c.OriginalTemplate(ctx, set.StackID)
	if err != nil || proposed == deployed {
		return "", err
	}
	before, beforeErr := cfn.Parse([]byte(deployed))
	after, afterErr := cfn.Parse([]byte(proposed))
	if readable := beforeErr == nil && afterErr == nil; !readable {
		return "its text", nil
	}
	return before.Difference(after), nil
}

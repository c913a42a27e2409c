//go:build integration

package deploy

import (
	"encoding/json"
	"io/fs"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/amiroll/amiroll/internal/scan"
)

// beyondTheReference are the mistakes that are none, with the source that says so.
var beyondTheReference = map[string]string{
	"there is no action managed-fleets:Get*": "the registry's schema of a group lists it for each handler",
	"cloudformation:CreateChangeSet takes no resource such as arn:aws:cloudformation:us-east-1:aws:transform/*": "CloudFormation's guide, on macros",
	"no action of its statement takes arn:aws:cloudformation:us-east-1:aws:transform/*":                         "the same",
}

// policyAttributes are where each type of resource holds a policy.
var policyAttributes = map[string]string{
	"aws_iam_policy": "policy", "aws_iam_role_policy": "policy", "aws_sqs_queue_policy": "policy",
	"aws_iam_role": "assume_role_policy",
}

func plannedStatements(t *testing.T, planned plan) (all []statement) {
	t.Helper()
	for _, r := range planned {
		switch attribute, holds := policyAttributes[r.Type]; {
		case holds && r.Mode == "managed":
			all = append(all, statementsOf(t, r.text(attribute))...)
		case r.Type == "aws_lambda_permission":
			all = append(all, statement{Action: texts{r.text("action")}})
		case r.Name == "policy_output":
			all = append(all, statementsOf(t, r.text("input"))...)
		}
	}
	return all
}

func testStatements(t *testing.T, planned plan) {
	known, found, checked := newReference(t), map[string]bool{}, map[string]bool{}
	statements := plannedStatements(t, planned)
	for _, s := range statements {
		for _, mistake := range known.mistakes(s) {
			found[mistake] = true
		}
		names := slices.Concat(s.Action, s.NotAction)
		for _, values := range s.Condition {
			names = slices.AppendSeq(names, maps.Keys(values))
		}
		for _, name := range names {
			checked[name] = true
		}
	}
	t.Logf("%d statements, with %d different actions and condition keys", len(statements), len(checked))
	for _, mistake := range slices.Sorted(maps.Keys(found)) {
		if beyondTheReference[mistake] == "" {
			t.Error(mistake)
		}
	}
	for mistake := range beyondTheReference {
		if !found[mistake] {
			t.Errorf("this needs no excuse any more: %s", mistake)
		}
	}
	for name, file := range namesInTheSource(t) {
		if !checked[name] {
			t.Errorf("%s has %s, which no planned statement does: switch its option on in the install \"everything\"", file, name)
		}
	}
}

var actionOrKey = regexp.MustCompile(`"([a-z0-9-]+:[A-Z][A-Za-z*]*)"`)

// namesInTheSource covers the sub-modules and the examples too.
func namesInTheSource(t *testing.T) map[string]string {
	t.Helper()
	files := map[string]string{}
	check(t, filepath.WalkDir(inRepository(t, "terraform"), func(file string, _ fs.DirEntry, err error) error {
		if err == nil && filepath.Ext(file) == ".tf" {
			for _, match := range actionOrKey.FindAllStringSubmatch(string(readFile(t, file)), -1) {
				files[match[1]] = file
			}
		}
		return err
	}))
	return files
}

func TestThePolicyOfAScanAgreesWithTheReference(t *testing.T) {
	printed, err := json.Marshal(scan.IAMPolicy())
	check(t, err)
	known := newReference(t)
	for _, s := range statementsOf(t, string(printed)) {
		for _, mistake := range known.mistakes(s) {
			t.Error(mistake)
		}
	}
}

func TestTheReferenceFindsMistakes(t *testing.T) {
	known := newReference(t)
	const group = `"arn:aws:autoscaling:r:1:autoScalingGroup:*:autoScalingGroupName/web"`
	for written, want := range map[string]string{
		`"Action": "autoscaling:StartInstanceRefresh", "Resource": ` + group + `, "Condition": {"StringEquals": {"aws:ResourceTag/team": "a"}}`: "",

		`"Action": "autoscaling:StartRefresh", "Resource": "*"`:                                                     "there is no action autoscaling:StartRefresh",
		`"Action": "autoscale:Describe*", "Resource": "*"`:                                                          "there is no action autoscale:Describe*",
		`"NotAction": "sqs:SendMessageBatch", "Resource": "*"`:                                                      "there is no action sqs:SendMessageBatch",
		`"Action": "autoscaling:DescribeLifecycleHooks", "Resource": ` + group:                                      "autoscaling:DescribeLifecycleHooks takes no resource",
		`"Action": "ssm:PutParameter", "Resource": "arn:aws:ssm:r:1:document/*"`:                                    "ssm:PutParameter takes no resource",
		`"Action": "ssm:SendCommand", "Resource": ["arn:aws:ssm:r:1:document/a", "arn:aws:ssm:r:1:instance/*"]`:     "takes arn:aws:ssm:r:1:instance/*",
		`"Action": "cloudformation:ExecuteChangeSet", "NotResource": "arn:aws:cloudformation:r:1:stacks/web/*"`:     "takes arn:aws:cloudformation:r:1:stacks/web/*",
		`"Action": "iam:PassRole", "Resource": "*", "Condition": {"StringEquals": {"iam:PassedTo": "a"}}`:           "iam:PassRole has no condition key iam:PassedTo",
		`"Action": "sns:Publish", "Resource": "*", "Condition": {"StringLikeIfExists": {"aws:CalledViaFrist": ""}}`: "sns:Publish has no condition key aws:CalledViaFrist",

		`"Action": "autoscaling:DeleteLaunchConfiguration", "Resource": "*", "Condition": {"StringEquals": {"aws:ResourceTag/team": "a"}}`:                               "has no condition key aws:ResourceTag/team",
		`"Action": ["cloudformation:CreateChangeSet", "cloudformation:UpdateStack"], "Resource": "*", "Condition": {"StringLike": {"cloudformation:ChangeSetName": ""}}`: "UpdateStack has no condition key",
	} {
		got := strings.Join(known.mistakes(statementsOf(t, `{"Statement": [{`+written+`}]}`)[0]), "; ")
		if !strings.Contains(got, want) || (want == "") != (got == "") {
			t.Errorf("%s: found %q, want %q", written, got, want)
		}
	}
}

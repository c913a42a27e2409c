package binding

import (
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"github.com/amiroll/amiroll/internal/policy"
)

func TestAnAttributeThatTheRollerMayNotReadIsARisk(t *testing.T) {
	const secret = "Secret: {Type: AWS::SecretsManager::Secret}"
	output := func(value string) string { return "Outputs: {Out: {Value: " + value + "}}" }
	for name, c := range map[string]struct {
		resource, end string
		words         []string
	}{
		"in an output":          {secret, output("!GetAtt Secret.Id"), []string{"Secret.Id", "secretsmanager:DescribeSecret"}},
		"in a Sub":              {secret + "\n  Role: {Type: AWS::IAM::Role, Properties: {Description: !Sub '${Secret.Id}'}}", "", []string{"Secret.Id"}},
		"of a function":         {"Hook: {Type: AWS::Lambda::Function}", output("!GetAtt Hook.Arn"), nil},
		"of a bucket":           {"Files: {Type: AWS::S3::Bucket}", output("!GetAtt Files.Arn"), nil},
		"of an unknown type":    {"Feed: {Type: AWS::Kinesis::Stream}", output("!GetAtt Feed.Arn"), []string{"the read actions of AWS::Kinesis::Stream"}},
		"a Ref":                 {secret, output("!Ref Secret"), nil},
		"in a branch not taken": {secret, output("!If [HasPlain, !GetAtt Secret.Id, none]"), nil},
		"that is granted":       {"Logs: {Type: AWS::Logs::LogGroup}", output("!GetAtt Logs.Arn"), nil},
		"of a custom resource":  {"Setup: {Type: Custom::Setup}", output("!GetAtt Setup.Name"), nil},
	} {
		t.Run(name, func(t *testing.T) {
			root, code := deployed(t, "web", edit("@RESOURCE", c.resource, "@END", c.end)), ""
			if c.words != nil {
				code = policy.UnreadableAttribute
			}
			expect(t, with(nil, AttributeRisk(filled(root, Rules{}).Members[0])), code, c.words...)
			root.Stack.Role = "deployer"
			expect(t, with(nil, AttributeRisk(filled(root, Rules{}).Members[0])), "")
		})
	}
}

func TestANestedStacksAttributesCount(t *testing.T) {
	child := deployed(t, "child", edit("@RESOURCE", "Secret: {Type: AWS::SecretsManager::Secret}", "@END", "Outputs: {Out: {Value: !GetAtt Secret.Id}}"))
	w := filled(nested(t, parent("Image: !Ref Key", ""), child), Rules{}, live("Cluster/Group", "Cluster/Template"))
	expect(t, with(nil, AttributeRisk(w.Members[0])), policy.UnreadableAttribute, "Cluster/Secret.Id")
}

// actionsIn finds the actions that stand on lines of their own, as in the lists of the module's statements.
func actionsIn(t *testing.T, pattern string) (actions []string) {
	t.Helper()
	files, _ := filepath.Glob(filepath.Join("..", "..", "terraform", pattern))
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, found := range regexp.MustCompile(`(?m)^ +"([a-z0-9-]+:[A-Za-z*]+)",$`).FindAllSubmatch(text, -1) {
			actions = append(actions, string(found[1]))
		}
	}
	return sortedSet(actions)
}

func TestTheModuleGrantsExactlyTheReadsOfTheTable(t *testing.T) {
	// The roller has these for its own calls, or for the update itself.
	elsewhere := []string{"autoscaling:Describe*", "cloudwatch:DescribeAlarms", "ec2:Describe*", "ecs:DescribeClusters", "elasticloadbalancing:Describe*", "ssm:GetParameters"}
	granted, all := actionsIn(t, "permissions_attributes.tf"), actionsIn(t, "permissions*.tf")
	if got, want := sortedSet(slices.Concat(granted, elsewhere)), sortedSet(slices.Concat(slices.Collect(maps.Values(grantedReads))...)); !slices.Equal(got, want) {
		t.Errorf("the module grants\n%v\nand the table needs\n%v", got, want)
	}
	for _, action := range elsewhere {
		if !slices.Contains(all, action) {
			t.Errorf("the module no longer grants %s", action)
		}
	}
	for _, revealing := range []string{"s3:GetObject", "secretsmanager:GetSecretValue", "dynamodb:GetItem", "logs:GetLogEvents", "sqs:ReceiveMessage", "kms:Decrypt"} {
		for _, action := range granted {
			if covers, _ := path.Match(action, revealing); covers {
				t.Errorf("%s grants %s, which returns secrets or data", action, revealing)
			}
		}
	}
}

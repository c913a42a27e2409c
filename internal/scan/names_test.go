package scan

import "testing"

func TestAPatternLeavesOpenOnlyTheBuild(t *testing.T) {
	for name, want := range map[string]string{
		"al2023-ami-2023.6.20261010.0-kernel-6.1-x86_64":                       "al2023-ami-2023.*-kernel-6.1-x86_64",
		"al2023-ami-2023.10.20260105.0-kernel-6.12-arm64":                      "al2023-ami-2023.*-kernel-6.12-arm64",
		"amzn2-ami-ecs-hvm-2.0.20240109-x86_64-ebs":                            "amzn2-ami-ecs-hvm-2.*-x86_64-ebs",
		"amazon-eks-node-1.29-v20240117":                                       "amazon-eks-node-1.29-v20*",
		"bottlerocket-aws-k8s-1.29-x86_64-v1.19.2-29cc92cc":                    "bottlerocket-aws-k8s-1.29-x86_64-v1.*",
		"nodes-k8s-1.29.3":                                                     "nodes-k8s-1.29.*",
		"ubuntu/images/hvm-ssd-gp3/ubuntu-noble-24.04-amd64-server-20260115.1": "ubuntu/images/hvm-ssd-gp3/ubuntu-noble-24.04-amd64-server-20*",
		"debian-12-amd64-20240102-1614":                                        "debian-12-amd64-20*",
		"Windows_Server-2022-English-Full-Base-2024.01.16":                     "Windows_Server-2022-English-Full-Base-20*",
		"RHEL-9.3.0_HVM-20240117-x86_64-49-Hourly2-GP3":                        "RHEL-9.*_HVM-20*-x86_64-*-Hourly2-GP3",
		"batch 2026-11-01T10-30-00.123Z":                                       "batch 20*",
		"shop-1700000000":                                                      "shop-*",
		"shop-ab12cd3":                                                         "shop-*",
		"shop-v42":                                                             "shop-v*",
		"shop-x86_64":                                                          "",
		"facade-defaced":                                                       "",
		"1700000000":                                                           "",
		"":                                                                     "",
	} {
		if got := namePattern(name); got != want {
			t.Errorf("%q gives %q, want %q", name, got, want)
		}
	}
}

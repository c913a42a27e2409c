# Takes the place of the published module in its example, which no test downloads. It has the inputs that the example sets, and makes nothing.

variable "name" {
  type = string
}

variable "min_size" {
  type = number
}

variable "max_size" {
  type = number
}

variable "vpc_zone_identifier" {
  type = list(string)
}

variable "image_id" {
  type = string
}

variable "launch_template_tags" {
  type = map(string)
}

variable "instance_type" {
  type = string
}

variable "iam_instance_profile_arn" {
  type = string
}

variable "tags" {
  type = map(string)
}

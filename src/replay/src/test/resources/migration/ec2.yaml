x-common: &common
  ami: ami-0123abcd
  subnetId: subnet-1 subnet-2
  securityGroups: agents
  remoteAdmin: admin
  remoteFS: /build
  mode: EXCLUSIVE
  monitoring: false
  tenancy: Default
  amiType:
    unixData:
      sshPort: "2222"
      rootCommandPrefix: sudo
jenkins:
  clouds:
    - kubernetes:
        name: pods
    - amazonEC2:
        name: aws
        region: eu-west-1
        credentialsId: aws
        sshKeysCredentialsId: agents
        privateKey: SECRET-KEY
        instanceCapStr: 12
        noDelayProvisioning: true
        templates:
          - <<: *common
            description: Small agent
            type: T3Medium
            labelString: linux small
            numExecutors: 1
            idleTerminationMinutes: "0"
            maxTotalUses: -1
            launchTimeoutStr: "300"
            associatePublicIp: true
            instanceCapStr: 4
          - <<: *common
            description: Big agent
            type: M54xlarge
            labelString: linux big docker
            numExecutors: 4
            idleTerminationMinutes: 20
            maxTotalUses: 50
            minimumNumberOfInstances: 1
            hostKeyVerificationStrategy: CHECK_NEW_HARD
            stopOnTerminate: true
            initScript: |
              apt-get update
              echo "^${HOME}"
            tags:
              - name: team
                value: 1.10
            spotConfig:
              spotMaxBidPrice: 0.25
              useBidPrice: true
            nodeProperties:
              - envVars:
                  env:
                    - key: VERSION
                      value: 1.10
          - description: Windows
            labelString: windows
            type: m5.large
            amiType:
              windowsData:
                password: SECRET-PASSWORD

credentials:
  system:
    domainCredentials:
      - credentials:
          - openstackV3:
              id: keystone
              userName: builder
              password: SECRET-PASSWORD
              projectName: builds
              userDomain: people
jenkins:
  clouds:
    - openstack:
        name: campus
        endPointUrl: http://127.0.0.1:1/v3
        credentialsId: keystone
        zone: north
        slaveOptions:
          bootSource:
            image:
              name: debian
          networkId: front|spare,back
          instanceCap: 6
          startTimeout: 900000
          launcherFactory:
            ssh:
              credentialsId: agents
        templates:
          - name: once
            labels: once
            slaveOptions:
              hardwareId: "007"
              retentionTime: 0
          - name: roomy
            labels: roomy
            slaveOptions:
              hardwareId: "008"
              numExecutors: 2
              instancesMin: 1
              launcherFactory: jnlp
              userDataId: boot
              bootSource:
                volumeFromImage:
                  name: ubuntu
                  volumeSize: 80
